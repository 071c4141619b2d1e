#!/bin/sh
# Writes the packages for this system into build/dist: package.sh VERSION NFPM
set -eu

dist=build/dist
target=$(go env GOOS)-$(go env GOARCH)

# Debian's versions start with a digit. Before the first tag, the count of commits keeps them in order.
case $1 in
v[0-9]*) version=$(echo "${1#v}" | tr - +) ;;
*) version=0.0.$(git rev-list --count HEAD 2>/dev/null || echo 0)+$(echo "$1" | tr - +) ;;
esac

# tarball NAME [cli]
tarball() {
	folder=$1-$version-$target
	build/stage.sh "$dist/$folder" "${2:-}"
	cp build/install.sh "$dist/$folder"
	tar -C $dist -czf "$dist/$folder.tar.gz" "$folder"
	rm -r "${dist:?}/$folder"
	echo "$dist/$folder.tar.gz"
}

tarball heed-cli cli

if [ "$(uname)" = Darwin ]; then
	ditto -c -k --keepParent $dist/Heed.app "$dist/Heed-$version-$target.zip"
	echo "$dist/Heed-$version-$target.zip"
	exit
fi

tarball heed
build/stage.sh $dist/stage
PACKAGE_VERSION=$version PACKAGE_ARCH=$(go env GOARCH) \
	PACKAGE_GLIBC=$(grep -aoE 'GLIBC_2\.[0-9]+' build/bin/heed-desktop | cut -d_ -f2 | sort -V | tail -n 1) \
	"$2" package --config build/linux/nfpm.yaml --packager deb --target $dist/
