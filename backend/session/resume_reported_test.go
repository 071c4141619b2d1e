package session_test

import (
	"encoding/base64"
	"os"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/session/invocation"
	"heed/backend/sys/secret"
	"heed/backend/testkit"
)

// notes is a program that Heed has no provider for. It notes each start as notingClaude does, and sends
// each line that it reads as the fields of a report, which it also records in ~/recording.
const notes = `#!/bin/sh
[ -e "$HOME/private/marker" ] && place=outside || place=inside
echo $$ > "$HOME/pid"
[ $# = 0 ] || given=$(printf '[%s]' "$@")
printf '%s\n' "$place in=${PWD##*/} dir=$CLAUDE_CONFIG_DIR mode=$MODE | $given" >> "$HOME/starts"
report() {
	fields="pid=${pid:-$$}:time=$(($(date +%s) - ${age:-0})):$1"
	mac=$(printf %s "$fields:${token:-$OSC7577_TOKEN}" | sha256sum)
	printf '\033]7577;%s:mac=%s\033\\' "$fields" "${mac%% *}" | tee -a "$HOME/recording"
}
while read -r line; do eval "$line"; done
`

func (kit shellKit) withNotes(t *testing.T, startUp string, lines ...string) *agentTab {
	t.Helper()
	a := kit.withAgent(t, startUp, autoResume(), testkit.WithFile("bin/notes", notes), testkit.WithFile("bin/other", notes))
	a.id = a.OpenShell()
	for i, line := range lines {
		testkit.Eventually(t, "the prompt is back", func() bool { return strings.Count(a.Screen(a.id), testkit.Prompt) > i })
		a.Type(a.id, line+"\r")
	}
	a.awaitStarts(1)
	return a
}

func reportOf(argv ...string) string {
	encoded := make([]string, len(argv))
	for i, argument := range argv {
		encoded[i] = base64.StdEncoding.EncodeToString([]byte(argument))
	}
	return "report argv=" + strings.Join(encoded, ",")
}

func inFolder(folder string) string {
	return ":cwd=" + base64.StdEncoding.EncodeToString([]byte(folder))
}

// say types a line, and waits until the latest report in heed explain has a reason.
func (a *agentTab) say(line, reason string) {
	a.t.Helper()
	before := a.lastReport()
	a.Type(a.id, line+"\r")
	a.Await(a.id, "a report is explained with: "+reason, func(api.Terminal) bool {
		last := a.lastReport()
		return last.At.After(before.At) && strings.Contains(last.Reason, reason)
	})
}

func (a *agentTab) lastReport() (last api.SignalRecord) {
	a.t.Helper()
	explanation, err := a.Client.Explain(a.t.Context(), a.id)
	testkit.Must(a.t, err)
	for _, signal := range explanation.Signals {
		if signal.Signal == "OSC 7577" {
			last = signal
		}
	}
	return last
}

const taken = "own command"

func (a *agentTab) expectNoOffer() {
	a.t.Helper()
	if offer := a.Terminal(a.id).Resume; offer != nil || len(a.starts()) != 1 {
		a.t.Errorf("the offer is %+v, and the starts are %q", offer, a.starts())
	}
}

func TestAReportedCommandRunsAsArgumentsInEveryShell(t *testing.T) {
	t.Parallel()
	eachShell(t, func(t *testing.T, kit shellKit) {
		arguments := []string{"--session", "8f3a9c1e5b7d2046a1c3e5f7", "a b; touch pwned", "$(touch pwned)`touch pwned`", `it's \ "*" !! ~ é`, ""}
		a := kit.withNotes(t, "", "env MODE=careful notes 'first prompt'")
		a.say(reportOf(append([]string{"notes"}, arguments...)...)+inFolder(a.Home+"/project"), taken)
		want := "outside in=project dir= mode=careful | [" + strings.Join(arguments, "][") + "]"
		for count := 2; count <= 3; count++ { // the second time, it has not reported again
			a.restart()
			if got := a.awaitStarts(count)[count-1]; got != want {
				t.Fatalf("resumed as %q, want %q", got, want)
			}
		}
	})
}

func TestAReportedCommandKeepsTheLauncherAndTheVariables(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		startUp string
		lines   []string
	}{
		"sandbox with its own pids": {lines: []string{sandbox + " notes hello"}},
		"alias":                     {"alias work='MODE=work " + sandbox + " notes'", []string{"work"}},
		"function":                  {`notes() { MODE=work command notes "$@"; }`, []string{"notes"}},
		"variables":                 {lines: []string{"export CLAUDE_CONFIG_DIR=/work", "MODE=careful notes"}},
		"relative path":             {lines: []string{"cd project", "../bin/notes"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withNotes(t, test.startUp, test.lines...)
			a.say(reportOf("notes", "--resume", "7"), taken)
			a.restart()
			a.expectSameStart(2, "[--resume][7]")
		})
	}
}

func TestAKeyOrAServerThatAReportLeavesOutIsNotLost(t *testing.T) {
	t.Parallel()
	t.Run("a server", func(t *testing.T) {
		t.Parallel()
		a := shellKits[0].withNotes(t, "", "notes --verbose --to=http://127.0.0.1:9/v1 hello")
		a.say(reportOf("notes", "--resume", "7"), taken)
		a.restart()
		a.expectSameStart(2, "[--resume][7][--to=http://127.0.0.1:9/v1]")
	})
	t.Run("a key", func(t *testing.T) {
		t.Parallel()
		a := shellKits[0].withNotes(t, "", "notes --api-key sk-made-up-for-another-account")
		a.say(reportOf("notes", "--resume", "7"), taken)
		a.restart()
		offer := a.Terminal(a.id).Resume
		if offer == nil || !strings.Contains(a.Terminal(a.id).ResumeDoubt, invocation.HiddenSecret) || !strings.HasSuffix(offer.Command, "7 --api-key "+secret.Placeholder) {
			t.Errorf("the offer is %+v", offer)
		}
	})
}

func TestASandboxedProgramChoosesNeitherItsFileNorItsFolder(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withNotes(t, "", sandbox+" notes")
	a.say(reportOf(a.Home+"/project/notes", "7")+inFolder("/"), taken)
	a.restart()
	a.expectSameStart(2, "[7]")
}

func TestAProgramWithNoLauncherMayNameAnother(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withNotes(t, "", "MODE=careful notes")
	a.say(reportOf("other", "7"), taken)
	a.restart()
	a.expectSameStart(2, "[7]")
}

func TestAReportThatCouldLeaveItsLauncherIsNeverRunUnasked(t *testing.T) {
	t.Parallel()
	const asNice = `exec bash -c 'exec -a nice sh -c "eval \"\$0\"" "$(tail -n +2 ~/bin/notes)"'`
	for name, test := range map[string]struct{ startUp, line, first, report, doubt string }{
		"another program":         {line: sandbox + " notes", report: reportOf("other"), doubt: "another program"},
		"a wrapper of its name":   {startUp: wrapperOfNotes, line: "notes", report: reportOf("other"), doubt: "another program"},
		"the launcher's own name": {line: "nice notes", first: asNice, report: reportOf("nice", "-0", "other"), doubt: "nice notes"},
		"a launcher that evals":   {startUp: `work() { eval nice notes "$@"; }`, line: "work", report: reportOf("notes", "; other"), doubt: "shell text"},
		"behind another pty":      {line: "script -qc notes /dev/null", report: reportOf("notes", "7"), doubt: "script"},
		"a secret":                {line: "notes", report: reportOf("notes", "--api-key", madeUpKey), doubt: "secret"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withNotes(t, test.startUp, test.line)
			if test.first != "" {
				a.Type(a.id, test.first+"\r")
				a.awaitStarts(2)
			}
			a.say(test.report, taken)
			a.restart()
			if terminal := a.Terminal(a.id); terminal.Resume == nil || !strings.Contains(terminal.ResumeDoubt, test.doubt) {
				t.Errorf("the offer is %+v, with the doubt %q", terminal.Resume, terminal.ResumeDoubt)
			}
			a.expectNotStored(madeUpKey)
		})
	}
}

const wrapperOfNotes = `mkdir -p ~/first; PATH=~/first:$PATH
printf '#!/bin/sh\nMODE=wrapped exec ~/bin/notes "$@"\n' > ~/first/notes; chmod +x ~/first/notes`

func TestAReportCountsOnlyFromALiveProgramInFront(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withNotes(t, "", "sleep 600 &", "echo $! > behind; notes")
	elsewhere := a.OpenShell()
	a.Type(elsewhere, "echo $$ > stranger; echo $OSC7577_TOKEN > token; echo $((6*7))\r")
	a.AwaitText(elsewhere, "42")
	for setting, reason := range map[string]string{
		"token=$(cat token)":     "mac",
		"age=90":                 "time",
		"pid=$(cat stranger)":    "runs in this terminal",
		"pid=$(sh -c 'echo $$')": "runs in this terminal",
		"pid=$(cat behind)":      "not in front",
		"pid=$PPID":              "not in front",
	} {
		a.say("("+setting+"; "+reportOf("notes", "7")+")", reason)
		if a.lastReport().Used {
			t.Errorf("with %s, it was used", setting)
		}
	}
	a.restart()
	a.expectNoOffer()
}

func TestARecordedReportCausesNoCommand(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withNotes(t, "", "notes")
	a.say(reportOf("notes", "7"), taken)
	a.Type(a.id, "cp recording first\r")
	a.say("report clear=1", "withdrawn")
	a.Crash()
	a.say("cat first", "repeats")
	a.Type(a.id, reportOf("notes", "8")+" > unheard; kill -STOP $$\r")
	a.AwaitText(a.id, "Stopped")
	a.say("cat unheard", "not in front")
	a.Type(a.id, "kill -9 %1; wait; echo $((6*7))\r")
	a.AwaitText(a.id, "42")
	a.say("cat unheard", "runs in this terminal")
	a.restart()
	a.expectNoOffer()
}

func TestAReportDoesNotCountFromBehindSSHOrFromAnAgentsTool(t *testing.T) {
	t.Parallel()
	for program, reason := range map[string]string{"ssh": "another machine", "claude": "as a tool"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withNotes(t, "printf '#!/bin/sh\\nnotes; exit\\n' > ~/project/"+program+"; chmod +x ~/project/*", "project/"+program+" host")
			a.say(reportOf("notes", "7"), reason)
		})
	}
}

func TestTheTokenAndTheReportOutliveTheDaemon(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withNotes(t, "", "notes")
	a.Restart()
	a.say(reportOf("notes", "7"), taken)
	a.Crash()
	a.kill()
	offer := a.Await(a.id, "the crash is offered", func(terminal api.Terminal) bool { return terminal.Resume != nil }).Resume
	if want := (api.ResumeOffer{Agent: "notes", AgentName: "notes", Command: "notes 7", Exact: true}); *offer != want {
		t.Errorf("the offer is %+v", offer)
	}
	testkit.Must(t, a.Client.Resume(t.Context(), a.id))
	a.expectSameStart(2, "[7]")
}

func TestAReportGoesWhenItIsClearedOrItsProgramExits(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"report clear=1", "exit 0", "exit 3"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			a := shellKits[0].withNotes(t, "", "notes")
			a.say(reportOf("notes", "7"), taken)
			if strings.HasPrefix(line, "exit") {
				a.Type(a.id, line+"\r")
				awaitRunning(a.Daemon, a.id, false)
			} else {
				a.say(line, "withdrawn")
			}
			a.restart()
			a.expectNoOffer()
		})
	}
}

func TestAProgramWithNoShellResumesAfterAPowerCut(t *testing.T) {
	t.Parallel()
	a := shellKits[0].withAgent(t, "", autoResume(), testkit.WithFile("bin/notes", notes))
	a.id = a.Open(api.NewTerminal{Command: []string{"notes"}})
	a.say(reportOf("notes", "--resume", "7"), taken)
	testkit.Eventually(t, "the command is saved", func() bool {
		saved, _ := os.ReadFile(a.StatePath("tabs.json"))
		return strings.Contains(string(saved), "--resume 7")
	})
	a.Kill()
	a.Launch()
	a.expectSameStart(2, "[--resume][7]")
}
