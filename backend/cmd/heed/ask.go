package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"heed/backend/sys/pty"
)

// ask prints a question and reads a line from the terminal, unless ctx ends first.
func ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(os.Stderr, question+" ")
	lines := make(chan string, 1)
	go func() {
		line, _ := input.ReadString('\n')
		lines <- line
	}()
	select {
	case line := <-lines:
		if answer, isWhole := strings.CutSuffix(line, "\n"); isWhole {
			return answer, nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(os.Stderr)
	return "", errors.New("there was no answer, so nothing was done")
}

// askSecret is ask for an answer that must not show.
func askSecret(ctx context.Context, question string) (string, error) {
	restore, err := pty.HideTyping(os.Stdin)
	if err != nil {
		return "", err
	}
	defer restore()
	answer, err := ask(ctx, question)
	if err != nil {
		_ = pty.DropUnread(os.Stdin) // or the shell would show half a password
	}
	return answer, err
}

func isYes(answer string) bool {
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
