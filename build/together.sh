#!/bin/sh
# Runs shell commands side by side, and fails if any of them does: together.sh COMMAND...
# The first one's output shows as it comes, and the others' follows in order.
set -u

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# A shell's background jobs ignore Ctrl+C, and the programs that tests start would inherit that.
run() {
	env --default-signal=INT,QUIT sh -c "$1" </dev/null
	code=$?
	echo "== $1 ended with $code at $(date +%T)"
	return $code
}

first=$1
shift
others=
for command; do
	log=$(mktemp "$logs/XXXXXX")
	run "$command" >"$log" 2>&1 &
	others="$others $!:$log"
done

status=0
run "$first" || status=$?
for other in $others; do
	wait "${other%%:*}" || status=$?
	cat "${other#*:}"
done
exit $status
