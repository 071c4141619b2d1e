package agents

import "errors"

var errNoNamespace = errors.New("real agents run only in a network namespace, which takes Linux")

func runIsolated() (int, error) { return 0, errNoNamespace }

func finishEntering() error { return errNoNamespace }

func killUsersOf(string) bool { return false }
