#!/bin/sh
# Usage: test/release/pack.sh COMMIT
# Writes testdata/COMMIT.tar.gz, which holds only what building that commit's heed needs, on Linux or macOS.
set -eu
commit=$1
cd "$(dirname "$0")/../.."
archive=$PWD/test/release/testdata/$commit.tar.gz

source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
git archive "$commit" go.mod go.sum backend | tar -x -C "$source"

template='{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}'
files=$(for system in linux darwin; do
	GOOS=$system CGO_ENABLED=0 go -C "$source" list -deps -f "$template" ./backend/cmd/heed
done | tr ' ' '\n' | sed -n 's|^heed/||p' | sort -u)

# shellcheck disable=SC2086 # one word for each file
git archive --format=tar.gz -9 -o "$archive" "$commit" go.mod go.sum $files
