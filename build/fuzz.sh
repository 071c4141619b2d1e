#!/bin/sh
# Runs every fuzz target in turn, each for the given time. go test fuzzes only one at a time.
set -eu

for package in $(go list ./backend/...); do
	for target in $(go test -list '^Fuzz' "$package" | grep '^Fuzz' || true); do
		echo "$package $target"
		go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 5x "$package"
	done
done

# Under the race detector, as in make test, this one gets only 2 of its 100 MiB.
go test -count=1 -run '^TestRandomBytesNeitherCrashNorSwell$' ./backend/terminal
