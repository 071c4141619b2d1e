package holder

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/api"
)

const (
	// standInPatience bounds each request to the stand-in.
	standInPatience = 2 * time.Second
	// maxMissedBytes bounds the hooks that are kept. The oldest go first.
	maxMissedBytes = 16 << 20
)

// standIn answers on the socket for a while when no daemon starts. It takes a stop
// or a restart, keeps hooks for the next daemon, and refuses all else with the reason.
func (h *holder) standIn(ctx context.Context, reason string, pause time.Duration) ending {
	ctx, leave := context.WithTimeout(ctx, pause)
	defer leave()
	listener, err := h.socketListener()
	if err != nil {
		<-ctx.Done()
		return ending{}
	}
	var obeying sync.Mutex
	var asked ending
	context.AfterFunc(ctx, func() { listener.Close() })
	serveToTheEnd(listener, h.standInRoutes(reason, func(w http.ResponseWriter, request ending) {
		obeying.Lock()
		defer obeying.Unlock()
		listener.Close() // the sender's next request is for the next daemon
		if asked = request; asked.wasStopped {
			h.end()
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	return asked
}

// serveToTheEnd returns once the listener is closed, and each request that it let in has its answer.
// So no daemon starts in the middle of a stop, or ahead of a restart or hook that came at the last moment.
func serveToTheEnd(listener net.Listener, routes http.Handler) {
	var open sync.WaitGroup
	server := &http.Server{ReadTimeout: standInPatience, Handler: routes, ConnState: func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			open.Add(1)
		case http.StateClosed:
			open.Done()
		default:
		}
	}}
	server.SetKeepAlivesEnabled(false)
	_ = server.Serve(listener) // Shutdown would drop a request that is not yet read
	open.Wait()
}

func (h *holder) standInRoutes(reason string, accept func(http.ResponseWriter, ending)) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/hook/", h.keepHook)
	routes.HandleFunc("POST /api/daemon/stop", func(w http.ResponseWriter, _ *http.Request) { accept(w, ending{wasStopped: true}) })
	routes.HandleFunc("POST /api/daemon/restart", func(w http.ResponseWriter, r *http.Request) {
		var request api.RestartRequest
		_ = json.NewDecoder(r.Body).Decode(&request) // with no program, the same one is tried again
		accept(w, ending{successor: request.Program})
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusServiceUnavailable)
		_ = json.NewEncoder(w).Encode(api.Failure{Error: fmt.Sprintf("the Heed daemon cannot start (%s). Your programs still run, and Heed keeps trying. "+
			"Mend that, or install a Heed that works and run `heed daemon restart`. %s may say more", reason, h.Paths.Log)})
	})
	return routes
}

func (h *holder) keepHook(w http.ResponseWriter, r *http.Request) {
	var request bytes.Buffer
	r.Body = http.MaxBytesReader(w, r.Body, maxMissedBytes)
	if r.Write(&request) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.missedHooks = append(h.missedHooks, request.Bytes())
	kept := 0
	for i, request := range slices.Backward(h.missedHooks) {
		if kept += len(request); kept > maxMissedBytes {
			h.missedHooks = slices.Delete(h.missedHooks, 0, i+1)
			break
		}
	}
	h.countGarbage(request.Len())
	w.WriteHeader(http.StatusNoContent)
}

func (h *holder) socketListener() (net.Listener, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.addresses.mend(); err != nil {
		return nil, err
	}
	socket, err := unix.FcntlInt(uintptr(h.addresses.listeners[0]), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(socket), "socket")
	defer file.Close()
	return net.FileListener(file)
}
