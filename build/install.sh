#!/bin/sh
# Installs Heed under PREFIX (~/.local by default), from the folder given or else the one that holds this script.
# With --uninstall, removes Heed's hooks and skill from your agents' files, and then Heed.
set -eu

prefix=${PREFIX:-$HOME/.local}
case $prefix in
/*) ;;
\~/*) prefix=$HOME/${prefix#??} ;;
*) prefix=$PWD/$prefix ;;
esac

files='
bin/heed
bin/heed-desktop
lib/heed/heed-linux-amd64
lib/heed/heed-linux-arm64
share/applications/heed.desktop
share/icons/hicolor/scalable/apps/heed.svg
share/icons/hicolor/512x512/apps/heed.png
share/bash-completion/completions/heed
share/zsh/site-functions/_heed
share/fish/vendor_completions.d/heed.fish
share/doc/heed/LICENSE
share/doc/heed/THIRD-PARTY-NOTICES
'

# A desktop's PATH may lack the prefix, so the entry names the program in full, escaped as its format asks.
desktop_entry() {
	program=$(printf '%s/bin/heed-desktop\n' "$prefix" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
	while IFS= read -r line; do
		case $line in
		Exec=heed-desktop*) printf 'Exec="%s"%s\n' "$program" "${line#Exec=heed-desktop}" ;;
		*) printf '%s\n' "$line" ;;
		esac
	done <"$1"
}

# Each file is renamed into place, so a running Heed and its hooks never meet half a program.
install_from() {
	if [ ! -f "$1/bin/heed" ]; then
		echo "There is no bin/heed in $1. In a checkout, run: make install" >&2
		exit 1
	fi
	for file in $files; do
		[ -f "$1/$file" ] || continue
		mkdir -p "$(dirname "$prefix/$file")"
		case $file in
		*.desktop) desktop_entry "$1/$file" >"$prefix/$file.new" ;;
		*) cp "$1/$file" "$prefix/$file.new" ;;
		esac
		mv -f "$prefix/$file.new" "$prefix/$file"
	done
	# A newer folder makes desktops pass over their icon cache.
	touch -c "$prefix/share/icons/hicolor"
	echo "Installed Heed in $prefix."
	case :$PATH: in
	*:"$prefix/bin":*) ;;
	*) echo "To use the heed command outside Heed, add $prefix/bin to PATH." ;;
	esac
}

remove_hooks() {
	heed=$prefix/bin/heed
	if "$heed" daemon status >/dev/null 2>&1; then
		"$heed" hooks disable >/dev/null
		"$heed" skill disable >/dev/null
		echo "Heed's terminals still run. To end them: \"Quit and stop all terminals\" in the window, or kill the heed process."
	else
		trap '"$heed" daemon stop >/dev/null' EXIT
		"$heed" hooks disable >/dev/null
		"$heed" skill disable >/dev/null
		trap - EXIT
		"$heed" daemon stop >/dev/null
	fi
}

uninstall() {
	if [ ! -x "$prefix/bin/heed" ]; then
		echo "Heed is not installed in $prefix. If it is elsewhere, set PREFIX." >&2
		exit 1
	fi
	remove_hooks
	for file in $files; do rm -f "$prefix/$file"; done
	rmdir "$prefix/share/doc/heed" "$prefix/lib/heed" 2>/dev/null || true
	echo "Removed Heed from $prefix, and its hooks. Your settings and saved terminals stay."
}

if [ "${1:-}" = --uninstall ]; then
	uninstall
else
	install_from "${1:-$(dirname "$0")}"
fi
