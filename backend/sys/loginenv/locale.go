package loginenv

import (
	"os"
	"strings"
)

// WithLocale gives an environment that names no locale one for UTF-8, which is what Heed's terminals speak.
// A program that a desktop or a service starts may have none, and a shell then takes é for two keys.
func WithLocale(environ []string) []string {
	if Get(environ, "LC_ALL")+Get(environ, "LC_CTYPE")+Get(environ, "LANG") != "" {
		return environ
	}
	return With(environ, map[string]string{"LANG": systemLocale(localeFiles)})
}

// systemLocale is the first for UTF-8 that the files name. Some systems' profiles read them only while LANG is not set.
func systemLocale(files []string) string {
	for _, file := range files {
		content, _ := os.ReadFile(file)
		name := strings.Trim(Get(strings.Split(string(content), "\n"), "LANG"), "\"' \t\r")
		if _, encoding, _ := strings.Cut(strings.ToLower(name), "."); encoding == "utf-8" || encoding == "utf8" {
			return name
		}
	}
	return fallbackLocale
}
