package wire

import (
	"bytes"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

func pair(t *testing.T) (a, b *Conn) {
	t.Helper()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	a, _ = Open(ends[0])
	b, _ = Open(ends[1])
	t.Cleanup(a.Close)
	t.Cleanup(b.Close)
	return a, b
}

func TestMessagesKeepTheirBytesAndTheirOwnFiles(t *testing.T) {
	a, b := pair(t)
	sent := []Message{
		{Kind: Memo, ID: "large", Body: bytes.Repeat([]byte{0xff}, 1<<20)},
		{Kind: Program, Code: new(0), Body: []byte{}, Files: []int{int(os.Stdout.Fd()), int(os.Stderr.Fd())}},
		{Kind: Start, Command: &Command{Argv: Convert[[]byte]([]string{"caf\xe9", ""})}, Body: []byte{}},
	}
	go func() {
		for _, message := range sent {
			_ = a.Send(message)
		}
	}()
	for _, want := range sent {
		got, err := b.Receive()
		if err != nil || len(got.Files) != len(want.Files) {
			t.Fatalf("got %d files for %s: %v", len(got.Files), want.Kind, err)
		}
		CloseFiles(got.Files)
		got.Files = want.Files
		if !cmp.Equal(got, want) {
			t.Errorf("the %s message has changed", want.Kind)
		}
	}
}

// A running holder will read what a later daemon sends, so these bytes must keep their meaning.
func TestTheFirstVersionsBytesAreUnderstood(t *testing.T) {
	a, b := pair(t)
	const header = `{"kind":"memo","id":"k","request":2,"later":[1]}`
	_, _ = a.socket.Write([]byte("\x00\x00\x00\x30\x00\x00\x00\x02" + header + "hi"))
	if got, err := b.Receive(); err != nil || !cmp.Equal(got, Message{Kind: Memo, ID: "k", Request: 2, Body: []byte("hi")}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x0f\x00\x00\x00\x01{\"kind\":\"memo\"}x"))
	f.Add([]byte("\x00\x00\x00\x0f\x00\x00\x00\x09{\"kind\":\"memo\"}cut"))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, b := pair(t)
		go func() {
			_, _ = a.socket.Write(data)
			a.Close()
		}()
		for left := len(data); ; {
			message, err := b.Receive()
			if err != nil {
				return
			}
			if left -= prefixBytes + len(message.Body); left < 0 {
				t.Fatal("more was received than was sent")
			}
		}
	})
}
