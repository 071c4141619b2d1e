package holder

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/api"
)

// standInPatience bounds each request to the stand-in.
const standInPatience = 2 * time.Second

// standIn answers on the socket for a while when no daemon starts. It takes a stop or a restart, and refuses all else with the reason.
func (h *holder) standIn(ctx context.Context, reason string, pause time.Duration) (asked ending) {
	requests := make(chan ending, 1)
	if listener, err := h.socketListener(); err == nil {
		server := &http.Server{Handler: h.standInRoutes(reason, listener, requests), ReadTimeout: standInPatience}
		server.SetKeepAlivesEnabled(false)
		go func() { _ = server.Serve(listener) }()
		defer listener.Close()
	}
	select {
	case asked = <-requests:
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return asked
}

func (h *holder) standInRoutes(reason string, listener net.Listener, requests chan<- ending) http.Handler {
	accept := func(w http.ResponseWriter, asked ending) {
		listener.Close() // the sender's next request is for the next daemon
		w.WriteHeader(http.StatusNoContent)
		_ = http.NewResponseController(w).Flush() // before the holder may exit
		select {
		case requests <- asked:
		default:
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/daemon/stop", func(w http.ResponseWriter, _ *http.Request) {
		h.end()
		accept(w, ending{wasStopped: true})
	})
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
