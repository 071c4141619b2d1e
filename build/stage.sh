#!/bin/sh
# Lays out in a folder what belongs under a prefix: stage.sh FOLDER [cli]
# `make install`, the tarballs and the Debian package are all made from this.
set -eu
umask 022

stage=$1
rm -rf "$stage"

# put PATH writes standard input to a file of the stage.
put() {
	mkdir -p "$stage/$(dirname "$1")"
	cat >"$stage/$1"
}

put bin/heed <build/bin/heed
for program in build/bin/heed-linux-*; do # which are only ever copied to hosts
	[ ! -f "$program" ] || put "lib/heed/${program##*/}" <"$program"
done
put share/doc/heed/LICENSE <LICENSE
build/notices.sh "${2:-}" >"$stage/share/doc/heed/THIRD-PARTY-NOTICES"

for completion in bash:bash-completion/completions/heed zsh:zsh/site-functions/_heed fish:fish/vendor_completions.d/heed.fish; do
	script=$(build/bin/heed completion "${completion%%:*}")
	printf '%s\n' "$script" | put "share/${completion#*:}"
done

if [ "${2:-}" != cli ]; then
	put bin/heed-desktop <build/bin/heed-desktop
	put share/applications/heed.desktop <build/linux/heed.desktop
	put share/icons/hicolor/scalable/apps/heed.svg <build/icon.svg
	put share/icons/hicolor/512x512/apps/heed.png <build/appicon.png
fi
chmod 755 "$stage"/bin/*
