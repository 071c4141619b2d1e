package holder

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"runtime"
	"testing"
	"time"

	"heed/backend/testkit"
)

func TestARestartThatIsAskedForAsTheStandInLeavesIsCarriedOut(t *testing.T) {
	paths := testkit.Prepare(t).Paths()
	addresses, err := claim(t.Context(), paths)
	testkit.Must(t, err)
	defer addresses.unlock()
	defer addresses.stopListening()
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	asked := make(chan ending, 1)
	go func() { asked <- (&holder{addresses: addresses}).standIn(ctx, "it is broken", time.Hour) }()

	const body = `{"program":"/new/heed"}`
	conn, err := net.Dial("unix", paths.Socket)
	testkit.Must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST /api/daemon/restart HTTP/1.1\r\nHost: heed\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	_, err = bufio.NewReader(conn).ReadString('\n') // the request is in
	testkit.Must(t, err)
	leave()
	runtime.Gosched()
	_, err = io.WriteString(conn, body)
	testkit.Must(t, err)
	if got := <-asked; got.successor != "/new/heed" {
		t.Errorf("the stand-in ended with %+v", got)
	}
}
