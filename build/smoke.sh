#!/bin/sh
# Tries a built heed in a home of its own: a shell, a report from it, and a restart that ends nothing. smoke.sh PROGRAM
set -eu

program=$(cd "$(dirname "$1")" && pwd)/heed
home=$(mktemp -d /tmp/heed-smoke.XXXXXX)
heed() { env -i HOME="$home" HEED_HOME="$home/heed" PATH=/usr/bin:/bin SHELL=/bin/sh "$program" "$@"; }
trap 'heed daemon stop >/dev/null || true; rm -rf "$home"' EXIT

# await TEXT COMMAND...
await() {
	text=$1
	shift
	for _ in $(seq 300); do
		if "$@" | grep -q "$text"; then return; fi
		sleep 0.1
	done
	echo "\"$*\" never showed \"$text\":" >&2
	"$@" >&2
	cat "$home/heed/state/heed.log" >&2
	exit 1
}

mkdir "$home/heed"
printf 'banners = false\nsound = false\n' >"$home/heed/config.toml"
# shellcheck disable=SC2016 # the terminal's shell expands these
id=$(heed new --cwd "$home" -- /bin/sh -c '"$HEED_HOOK_CLI" report busy; until [ -e go-on ]; do sleep 0.1; done; echo $((6 * 7))nd; read -r _')
await working heed ls
heed daemon restart >/dev/null
await working heed ls
touch "$home/go-on"
await 42nd heed read "$id"
echo "$1 works."
