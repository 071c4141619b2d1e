#!/bin/sh
# Prints the licence of everything that is built into Heed. `notices.sh cli` covers heed alone.
set -eu

# notice NAME FOLDER
notice() {
	printf '\n\n======== %s ========\n\n' "$1"
	texts=$(find -L "$2" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -name OFL.txt \) | sort)
	if [ -z "$texts" ] && grep -qs '^# MIT license' "$2/README.md"; then
		sed -n '/^# MIT license/,$p' "$2/README.md" # lru_map has it only there
		return
	fi
	if [ -z "$texts" ]; then
		echo "$1 has no licence file in $2" >&2
		exit 1
	fi
	echo "$texts" | while read -r text; do cat "$text"; done
}

# go_notices ARGUMENTS-OF-GO-LIST
go_notices() {
	format='{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}'
	modules=$(go list -deps -f "$format" "$@")
	for_hosts=$(GOOS=linux go list -deps -f "$format" ./backend/cmd/heed) # a Mac's packages carry heed for Linux
	printf '%s\n' "$modules" "$for_hosts" | sort -u | while read -r name folder; do
		[ -z "$name" ] || notice "$name" "$folder"
	done
}

echo "Heed includes the following software, under these terms."

# Some systems keep Go's own licence apart from GOROOT. Its x/sys module carries the same text.
notice Go "$(go list -m -f '{{.Dir}}' golang.org/x/sys)"

notice "X11 colour names" backend/feature/colours
notice "Unicode character data" backend/terminal/grapheme

if [ "${1:-}" = cli ]; then
	go_notices ./backend/cmd/heed
	exit
fi
go_notices -tags desktop,production,webkit2_41 ./backend/cmd/heed .
notice "JetBrains Mono, Noto fonts and Nerd Fonts symbols" frontend/src/ui/theme/fonts
packages=$(npm --prefix frontend ls --omit=dev --all --parseable)
echo "$packages" | grep /node_modules/ | sort -u | while read -r folder; do
	notice "${folder##*/node_modules/}" "$folder"
done
