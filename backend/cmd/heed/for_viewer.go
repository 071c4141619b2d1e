package main

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"

	"heed/backend/feature/hosts/verbs"
)

// viewer is set on a host, in a heed that runs a verb for `heed --host` on another machine.
var viewer *verbs.Viewer

// input is standard input, which is the viewer's if there is one.
var input = bufio.NewReader(os.Stdin)

func executeForViewer() exitCode {
	var err error
	if viewer, err = verbs.Accept(); err != nil {
		return conclude(rootCommand(), err)
	}
	input.Reset(viewer)
	args := []string{}
	for _, arg := range viewer.Args {
		args = append(args, string(arg))
	}
	command, err := checkVerbForHost(args)
	if err == nil && slices.Contains([]string{"attach", "focus"}, verbName(command)) {
		err = usagef("`heed %s` must run on the viewer's machine", verbName(command))
	}
	if err != nil {
		return conclude(rootCommand(), err)
	}
	if verbName(command) != "daemon restart" { // which may have agents left to resume
		go func() {
			<-viewer.Gone
			os.Exit(int(exitFailed))
		}()
	}
	return execute(context.Background(), args)
}

// onHost words a question so that a viewer sees which machine it is about.
func onHost(question string) string {
	if viewer == nil {
		return question
	}
	return "On " + viewer.Host + ": " + question
}

// withHostInCommands makes the commands that a message quotes act on this machine when a viewer runs them.
func withHostInCommands(message string) string {
	if viewer == nil {
		return message
	}
	there := "heed --host " + viewer.Host + " "
	return strings.NewReplacer("`heed ", "`"+there, "run: heed ", "run: "+there).Replace(message)
}
