package loginenv

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"heed/backend/sys/process"
	"heed/backend/sys/shell"
)

// An heir is a fish that a start-up file of bash or zsh has put in that shell's place, with `exec fish`.
// It reads fishScript, and from then on marks its prompts as if Heed had started it.

// These are exported only while the start-up files are read. The scripts set heirPIDVariable to their shell's id.
const (
	heirKeyVariable   = "HEED_SHELL_HEIR_KEY"
	heirOfferVariable = "HEED_SHELL_HEIR_OFFER"
	heirPIDVariable   = "HEED_SHELL_HEIR_PID"
)

// HeirKey is what an heir's marks carry in the place of key. Whatever the start-up files
// run can read it, so it must give nothing away of key, and counts only once HeirArgv finds an heir.
func HeirKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:16])
}

// HeirArgv returns the command line of a terminal's first process if that is an heir, and else nil.
func HeirArgv(pid int) []string {
	if info, _ := process.Inspect(pid); IsHeir(info, process.Environ) {
		return info.Argv
	}
	return nil
}

// IsHeir reports whether a terminal's first process is an heir.
// A fish that has since taken the heir's place is none, since the heir has dropped its variables.
func IsHeir(info process.Info, environOf func(pid int) []string) bool {
	isFish := len(info.Argv) > 0 && shell.Of(info.Argv[0]).Name == "fish"
	return isFish && !slices.ContainsFunc(info.Argv[1:], shell.IsCommandOption) && Get(environOf(info.PID), heirPIDVariable) == strconv.Itoa(info.PID)
}

// forHeir adds what an heir needs to the variables of a shell that marks its prompts.
func forHeir(variables map[string]string, environ []string) map[string]string {
	if key := Get(environ, KeyVariable); key != "" {
		variables[heirKeyVariable], variables[heirOfferVariable] = HeirKey(key), Get(environ, OfferVariable)
	}
	return variables
}
