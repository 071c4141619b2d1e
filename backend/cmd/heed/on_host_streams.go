package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"heed/backend/api/client"
	"heed/backend/feature/hosts/verbs"
)

// runVerb returns the verb's exit code as its error, and whether any of its standard output was printed.
func runVerb(ctx context.Context, daemon *client.Client, name string, args []string) (hasPrinted bool, err error) {
	request := verbs.Request{Host: name, Terminals: [3]bool{isTerminal(os.Stdin), isTerminal(os.Stdout), isTerminal(os.Stderr)}, Width: ownWidth()}
	for _, arg := range args {
		request.Args = append(request.Args, []byte(arg))
	}
	conn, err := daemon.OnHost(name).OpenVerb(ctx, isSameFile(os.Stdout, os.Stderr))
	if err != nil {
		return false, err
	}
	defer func() { _ = conn.CloseNow() }()

	interrupts := firstInterrupt()
	defer interrupts.stop()
	stdout := &notingWriter{Writer: textOnly(os.Stdout)}
	code, err := verbs.Run(ctx, conn, request, verbs.Streams{Stdin: os.Stdin, Stdout: stdout, Stderr: textOnly(os.Stderr), Interrupts: interrupts.passed})
	if interrupts.stop() && (err != nil || exitCode(code) == exitInterrupted) {
		return stdout.hasWritten, dieOfInterrupt()
	}
	if err != nil {
		return stdout.hasWritten, err
	}
	return stdout.hasWritten, exitCode(code)
}

// interruption passes on the first Ctrl+C. A second ends this program, so a stalled link cannot hold the terminal.
type interruption struct {
	passed chan os.Signal
	// stop reports whether there was one.
	stop func() bool
}

func firstInterrupt() interruption {
	caught, passed := make(chan os.Signal, 1), make(chan os.Signal, 1)
	if !signal.Ignored(os.Interrupt) { // as in a script's background job
		signal.Notify(caught, os.Interrupt)
	}
	outcome := make(chan bool)
	go func() {
		first, ok := <-caught
		signal.Stop(caught)
		if ok {
			passed <- first
		}
		outcome <- ok
	}()
	return interruption{passed, sync.OnceValue(func() bool {
		signal.Stop(caught)
		close(caught)
		return <-outcome
	})}
}

// dieOfInterrupt ends this program as Ctrl+C does, since a shell goes on with its loop after any exit code.
func dieOfInterrupt() exitCode {
	_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
	time.Sleep(time.Second) // the signal arrives on another thread
	return exitInterrupted
}

func isSameFile(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// textOnly keeps what a host prints from acting on a terminal. A pipe or file gets it unchanged.
func textOnly(file *os.File) io.Writer {
	if !isTerminal(file) {
		return file
	}
	return withoutControls(file)
}

func withoutControls(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Remove(runes.Predicate(func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })))
}

type notingWriter struct {
	io.Writer

	hasWritten bool
}

func (w *notingWriter) Write(data []byte) (int, error) {
	w.hasWritten = true
	return w.Writer.Write(data)
}
