#!/bin/sh
# Wraps the programs in build/bin as build/dist/Heed.app, signed for this machine: bundle.sh VERSION
set -eu

app=build/dist/Heed.app
icons=build/dist/heed.iconset
rm -rf $app $icons
mkdir -p $app/Contents/MacOS $app/Contents/Resources $icons

cp build/bin/heed build/bin/heed-desktop $app/Contents/MacOS
# Programs for Linux hosts stay out of MacOS, where codesign would take them for code to sign.
for program in build/bin/heed-linux-*; do
	[ -f "$program" ] || continue
	mkdir -p $app/Contents/lib/heed
	install -m 644 "$program" $app/Contents/lib/heed
done
# A bundle's version is up to three numbers. Heed itself shows the whole one.
version=$(echo "$1" | sed -n 's/^v\([0-9][0-9.]*\).*/\1/p')
sed "s|{{.Info.ProductVersion}}|${version:-0.0.0}|" build/darwin/Info.plist >$app/Contents/Info.plist
cp LICENSE $app/Contents/Resources
build/notices.sh >$app/Contents/Resources/THIRD-PARTY-NOTICES

for side in 16 32 128 256 512; do
	sips -z $side $side build/appicon.png --out $icons/icon_${side}x$side.png >/dev/null
done
iconutil --convert icns --output $app/Contents/Resources/iconfile.icns $icons
rm -r $icons

codesign --force --deep --sign - $app
