package facts_test

import (
	"syscall"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/session/facts"
	"heed/backend/session/prompt"
	"heed/backend/sys/process"
	"heed/backend/terminal/input"
)

func TestWhichTerminalsStayAfterTheirExit(t *testing.T) {
	const terminated = process.SignalledExit + int(syscall.SIGTERM)
	for name, test := range map[string]struct {
		isShell, hadPrompt, hadKeys bool
		code                        int
		attention                   api.Attention
		stays                       bool
	}{
		"a command that succeeded":             {attention: api.AttentionNone},
		"a command that failed":                {attention: api.AttentionNone, code: 1, stays: true},
		"a command with an unseen mark":        {attention: api.AttentionFinished, stays: true},
		"exit after a command that failed":     {isShell: true, hadPrompt: true, hadKeys: true, code: 1},
		"a shell that failed by itself":        {isShell: true, hadPrompt: true, code: 1, stays: true},
		"a shell that ended before any prompt": {isShell: true, stays: true},
		"a shell that the system ended":        {isShell: true, hadPrompt: true, hadKeys: true, code: terminated, stays: true},
	} {
		terminal := facts.Terminal{Launch: facts.Launch{IsShell: test.isShell}, Exited: true, ExitCode: test.code}
		if test.hadPrompt {
			terminal.Shell.Prompts = 1
		}
		if test.hadKeys {
			terminal.LastKey = time.Now()
		}
		if got := terminal.StaysAfterExit(test.attention); got != test.stays {
			t.Errorf("%s: stays is %v", name, got)
		}
	}
}

func TestReportsFromTheTerminalAreNoDraft(t *testing.T) {
	for sent, want := range map[string]bool{
		"\x1b[I\x1b[O\x1b[<0;3;4M": false, "\x1b[?997;1n": false, "\x1b[M !!": false, "\x1b[A": true, "\x1b[Ia": true,
	} {
		terminal := facts.Terminal{Shell: prompt.NewShell()}
		terminal.Shell.Phase = prompt.AtPrompt
		terminal.FollowKeys(input.Classify([]byte(sent)), false, time.Now())
		if got := terminal.Shell.HasDraft(); got != want {
			t.Errorf("after %q, the shell has a draft: %v", sent, got)
		}
	}
}
