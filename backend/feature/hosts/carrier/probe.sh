# The host's /bin/sh reads this from the link, after a line that sets $fence. It is one compound command that
# never returns, so that nothing which follows on the link can be taken for a command.
{
	# Start-up files may have left a line unfinished.
	say() { printf '\n%s %s\n' "$fence" "$*"; }
	fail() {
		say "$@"
		exit 1
	}

	folder=${HEED_HOME:+$HEED_HOME/program}
	folder=${folder:-${XDG_DATA_HOME:-$HOME/.local/share}/heed}
	copy=$folder/heed
	say system "$(uname -s) $(uname -m)"
	say copy "$copy"
	for program in "$copy" "$(command -v heed)" "$HOME/.local/bin/heed"; do
		[ -f "$program" ] || continue
		if capabilities=$("$program" link --check </dev/null 2>/dev/null); then
			say usable "$capabilities"
			break
		fi
		say old "$("$program" --version </dev/null 2>/dev/null)"
	done
	say probed

	read -r order size hash || exit
	if [ "$order" = install ]; then
		draft=$copy.$$.new
		trap 'rm -f "$draft"; rmdir "$folder" 2>/dev/null' EXIT
		trap 'exit 1' HUP INT PIPE TERM
		# A draft whose shell still runs is another set-up's.
		for other in "$copy".*.new; do
			pid=${other%.new}
			kill -0 "${pid##*.}" 2>/dev/null || rm -f "$other"
		done
		problem=$({ mkdir -p "$folder" && touch "$draft"; } 2>&1) || fail unwritable "$problem"
		say send
		problem=$(head -c "$size" 2>&1 >"$draft") || fail unwritable "$problem"
		sum=$({ sha256sum || shasum -a 256; } <"$draft" 2>/dev/null) || fail unchecked
		[ "${sum%% *}" = "$hash" ] || fail damaged
		problem=$({ chmod 755 "$draft" && "$draft" link --check; } </dev/null 2>&1) || fail unrunnable "$problem"
		problem=$(mv -f "$draft" "$copy" 2>&1) || fail unwritable "$problem"
		program=$copy
		say installed
		read -r order || exit
	fi
	exec "$program" link --fence "$fence" --copy "$copy"
	exit
}
