// Package macos decides what to do about macOS's bundles, logins and banners. It calls none of
// Apple's libraries, so it builds and is tested on Linux too. Its facts come from Apple's
// documentation and other projects' bug reports: none was checked on a Mac.
package macos

import (
	"os"
	"path/filepath"
	"strings"

	"heed/backend/sys/store"
)

// Bundle gives the X.app whose Contents/MacOS holds a program, or "". It follows no link, and neither does macOS.
func Bundle(program string) string {
	bundle, isInside := strings.CutSuffix(filepath.Dir(program), "/Contents/MacOS")
	if !isInside || filepath.Ext(bundle) != ".app" {
		return ""
	}
	return bundle
}

// OwnProgram gives the path by which this process was started, or "".
func OwnProgram() string {
	program, _ := os.Executable()
	return program
}

// InBundle gives the path in a bundle to which a program's path leads, or "".
func InBundle(program string) string {
	if target := store.Resolve(program); Bundle(target) != "" {
		return target
	}
	return ""
}

// Relaunch gives the path by which a program must start again to count as its bundle's, or "" if there is no need.
// Started through a link from outside, it has no bundle id, and so no banners, name or icon.
func Relaunch(startedAs string) string {
	if Bundle(startedAs) != "" {
		return ""
	}
	return InBundle(startedAs)
}
