// Package daemon puts the other packages together and serves them as one API. It owns the listeners, who may
// call (access.go), the order of start-up (start.go) and the table of routes (routes.go). A route only decodes,
// calls and encodes: every rule about terminals, status, workspaces or messages lives in the package that it calls.
package daemon

import (
	"context"
	"log"

	"heed/backend/sys/store"
	"heed/backend/sys/version"
)

// Options say where a daemon lives.
type Options struct {
	Paths   store.Paths
	Environ []string
	// CLI is the absolute path of the heed program.
	CLI string
	// Listening is called once clients can connect.
	Listening func()
}

// Run serves until ctx ends or a client stops the daemon.
func Run(ctx context.Context, options Options) error {
	if err := options.Paths.Create(); err != nil {
		return err
	}
	lock, err := takeLock(ctx, options.Paths)
	if err != nil {
		return err
	}
	defer lock.Close()
	defer startLog(options.Paths.Log)()

	listeners, err := listen(ctx, options.Paths.Socket)
	if err != nil {
		return err
	}
	defer listeners.close()
	life, askToStop := context.WithCancel(ctx)
	defer askToStop()
	parts, err := start(life, options, listeners.url())
	if err != nil {
		return err
	}
	server := newServer(life, askToStop, parts, options, listeners.url())
	log.Printf("Heed %s listens on %s", version.Version, options.Paths.Socket)
	drain := listeners.serve(server.handler())
	options.Listening()

	<-life.Done()
	listeners.close()
	parts.stop()
	_ = lock.Close() // before the stop request is answered, so that its sender can start a new daemon
	close(server.stopped)
	drain()
	server.streams.Wait()
	return nil
}
