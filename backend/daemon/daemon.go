// Package daemon puts the other packages together and serves them as one API. It owns who may call (access.go),
// the order of start-up (start.go) and of the end (end.go), and the table of routes (routes.go). A route only decodes,
// calls and encodes: every rule about terminals, status, workspaces or messages lives in the package that it calls.
package daemon

import (
	"context"
	"log"
	"runtime"

	"heed/backend/session/holder/link"
	"heed/backend/sys/process"
	"heed/backend/sys/store"
	"heed/backend/sys/version"
)

// spareThreads covers the calls that block in ordinary work, so that the user's process limit does not end the daemon.
const spareThreads = 16

// Options say where a daemon lives.
type Options struct {
	Paths   store.Paths
	Environ []string
}

// Run serves for the holder that started this process, until ctx ends or a client stops or restarts the daemon.
func Run(ctx context.Context, options Options) error {
	process.ReserveThreads(runtime.GOMAXPROCS(0) + spareThreads)
	defer startLog(options.Paths.Log)()
	holder, listeners, err := link.Open()
	if err != nil {
		return err
	}
	url := "http://" + listeners.Loopback.Addr().String()
	work, endWork := context.WithCancel(ctx)
	defer endWork()
	parts, err := start(work, options, holder, url)
	if err != nil {
		log.Printf("Heed %s cannot start: %v", version.Version, err)
		holder.Failed(err)
		return err
	}
	s := newServer(ctx, parts, options, url)
	log.Printf("Heed %s listens on %s", version.Version, options.Paths.Socket)
	s.takeMissedHooks()
	listeners.Socket = takeWaitingHooks(listeners.Socket, s.listening.server.Handler)
	parts.terminals.CatchUp()
	files := s.watchOwnFiles() // first, so that nothing deleted after an answer goes unnoticed
	s.listening.serve(listeners)
	holder.Ready()
	go files.follow()

	select {
	case <-s.life.Done():
	case <-holder.Lost():
		log.Print(link.ErrLost)
		s.endLife(link.ErrLost)
	}
	files.stop()
	if s.isRestarting() {
		s.handOver(endWork)
	} else {
		s.stopAll(endWork)
	}
	return nil
}
