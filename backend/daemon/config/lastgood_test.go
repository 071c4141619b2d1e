package config

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const careful = `scrollback = 60000
saveScrollback = false
enableTerminalAgentHooks = true
hooksExcept = ["codex"]
autoTitle = true
titleProvider = "openai"
`

// restart opens the file again after change has run, as the next daemon would.
func (o opened) restart(change func(path string) error) opened {
	o.t.Helper()
	o.Close()
	must(o.t, change(o.path))
	return openPath(o.t, o.path)
}

func writing(text string) func(string) error {
	return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
}

func replacing(old, replacement string) func(string) error {
	return writing(strings.Replace(careful, old, replacement, 1))
}

func leaving(string) error { return nil }

func TestNoFaultChangesTheLastGoodSettingsEvenOverRestarts(t *testing.T) {
	const slid = "saveScrollback = false\n"
	for cause, spoil := range map[string]func(string) error{
		"line 1: cannot read `scrollback = 60,000`":        replacing("60000", "60,000"),
		"line 1: scrollback cannot be 60.000":              replacing("60000", "60.000"),
		`line 1: scrollback cannot be "60k"`:               replacing("60000", `"60k"`),
		"line 4: `hooksExcept = [\"codex\"` is not closed": replacing(`"codex"]`, `"codex"`),
		`line 2: there is no setting "saveScrolback"`:      replacing("saveScrollback", "saveScrolback"),
		`line 2: there is no setting "keepHistory"`:        replacing("saveScrollback", "keepHistory"),
		`line 6: titleProvider cannot be "OpenAI"`:         replacing("openai", "OpenAI"),
		"line 7: saveScrollback has no effect below":       writing(strings.Replace(careful, slid, "", 1) + "[commands]\n" + slid),
		"line 1: there is no table [general]":              writing("[general]\n" + careful),
		"line 1: write [commands] with single brackets":    writing("[[commands]]\nname = 'plan'\n" + careful),
		"line 1: write [keys] with single brackets":        writing("[[keys]]\n" + careful),
		"line 1: theme is a setting, not a table":          writing("[theme]\n" + careful),
		"line 1: version is a setting, not a table":        writing("[version]\n" + careful),
		"line 1: sound cannot be":                          writing("sound = '''\n" + careful + "'''"),
		"is empty;":                                        writing("\ufeff \r\n"),
		"is empty":                                         writing(""),
		"not a regular file":                               func(path string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o700)) },
		"is a link to gone/heed.toml":                      func(path string) error { return errors.Join(os.Remove(path), os.Symlink("gone/heed.toml", path)) },
	} {
		for _, isRunning := range []bool{true, false} {
			t.Run(fmt.Sprint(cause, isRunning), func(t *testing.T) {
				t.Parallel()
				o := openText(t, careful)
				want := o.Settings()
				if isRunning {
					must(t, spoil(o.path))
					wantError(t, o.next().Err, cause)
					o = o.restart(leaving)
				} else {
					o = o.restart(spoil)
				}
				o = o.restart(leaving)
				if wantError(t, o.Err(), cause, "last good"); !reflect.DeepEqual(o.Settings(), want) || len(o.Reading().uncertain) > 0 {
					t.Errorf("got %+v", o.Reading())
				}
			})
		}
	}
}

func TestDeletingTheFileOrALineMeansTheDefault(t *testing.T) {
	if o := openText(t, careful).restart(os.Remove); o.Err() != nil || !reflect.DeepEqual(o.Settings(), Defaults()) {
		t.Errorf("deleting the file gave %+v", o.Reading())
	}
	o := openText(t, careful).restart(writing("wallpaper = 1\n" + careful)).restart(replacing("autoTitle = true", "wallpaper = 1"))
	if o.Settings().AutoTitle {
		t.Error("an unknown name that was there before kept a deleted line in force")
	}
}

func TestASettingThatIsKeptCanStillBeSetToItsDefault(t *testing.T) {
	o := openText(t, careful).restart(replacing("saveScrollback", "saveScrolback"))
	if must(t, o.update(`{"saveScrollback": true}`)); !o.Settings().SaveScrollback {
		t.Errorf("the file is now:\n%s", o.text())
	}
}

func TestAMisspeltAgentLetsNobodyBackIn(t *testing.T) {
	o := openText(t, careful).restart(replacing(`["codex"]`, `["codx", "pi"]`))
	if got := o.Settings().HooksExcept; !slices.Equal(got, []string{"codx", "pi", "codex"}) {
		t.Errorf("got %q", got)
	}
}

func TestASwitchStaysOffWhileWhatLimitsItIsInDoubt(t *testing.T) {
	o := openText(t, "").restart(writing("autoTitle = true\ntitleProvider = 'ollama'\nhooksExcept = ['codx']\n"))
	wantError(t, o.update(`{"enableTerminalAgentHooks": true}`), "waits", "codx")
	if s := o.Settings(); s.AutoTitle || s.EnableTerminalAgentHooks {
		t.Errorf("got %+v", s)
	}
	must(t, o.update(`{"titleProvider": "openai", "hooksExcept": ["codex"]}`))
	if s := o.Settings(); !s.AutoTitle || !s.EnableTerminalAgentHooks || o.Err() != nil {
		t.Errorf("mending gave %+v", o.Reading())
	}
}

func TestAMistakeInTheEndpointCostsClaudeCodeNoTitles(t *testing.T) {
	o := openText(t, "autoTitle = true\ntitleKeyVariable = '$KEY'\n")
	if wantError(t, o.Err(), "must be a name"); !o.Settings().AutoTitle || o.Reading().IsUncertain("autoTitle") {
		t.Errorf("got %+v", o.Reading())
	}
}

func TestWithNoLastGoodSettingsWhatAMistakeHidesIsUncertain(t *testing.T) {
	for _, c := range []struct{ text, uncertain, effect string }{
		{"scrollback = 60,000", "scrollback", "cuts no history"},
		{"scrolback = 60000", "scrollback", "cuts no history"},
		{"saveScrollback = no", "saveScrollback", "neither saves nor deletes"},
		{"[[keys]]\nsaveScrollback = false", "saveScrollback", "neither saves nor deletes"},
		{"[[commands.list]]\nscrollback = 60000", "scrollback", "cuts no history"},
		{"[keys]\nsaveScrolback = false", "saveScrollback", "neither saves nor deletes"},
		{"saveScrollback = false\nhooksExcept = [", "saveScrollback", "neither saves nor deletes"},
		{strings.Repeat("what\n", 2*maxSkippedLines), "saveScrollback", "neither saves nor deletes"},
		{"enableTerminalAgentHooks = true\nhookExcept = ['pi']", "enableTerminalAgentHooks", "leaves hooks as they are"},
		{"autoTitle = true\n[commands]\ntitleProvider = 'openai'", "autoTitle", "asks for no titles"},
	} {
		o := openText(t, c.text).restart(leaving)
		if wantError(t, o.Err(), c.effect); !o.Reading().IsUncertain(c.uncertain) {
			t.Errorf("%q gave %+v", c.text, o.Reading())
		}
	}
}

func TestADamagedCopyCountsAsNone(t *testing.T) {
	o := openText(t, careful).restart(func(path string) error {
		return errors.Join(replacing("60000", "60,000")(path), writing("{")(path+".last-good"))
	})
	if !o.Reading().IsUncertain("scrollback") || o.Settings().SaveScrollback {
		t.Errorf("got %+v", o.Reading())
	}
}

func TestTheFirstFormatOfTheCopyOpens(t *testing.T) {
	sample, err := os.ReadFile("testdata/last-good-settings-v1.json")
	must(t, err)
	o := openText(t, "").restart(func(path string) error {
		return errors.Join(writing("what")(path), writing(string(sample))(path+".last-good"))
	})
	if s := o.Settings(); s.Scrollback != 60000 || s.SaveScrollback || s.Keys["tab.new"] != "F2" {
		t.Errorf("got %+v", s)
	}
}

func TestALinkWhoseFolderGoesAndReturnsIsFollowed(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	must(t, errors.Join(os.Mkdir(root+"/dotfiles", 0o700), writing(careful)(root+"/dotfiles/heed.toml"), os.Symlink("dotfiles/heed.toml", root+"/config.toml")))
	o := openPath(t, root+"/config.toml")
	must(t, os.Rename(root+"/dotfiles", root+"/moved"))
	wantError(t, o.next().Err, "does not exist")
	wantError(t, o.update(`{"sound": false}`), "nothing was changed")
	must(t, errors.Join(writing("fontSize = 9")(root+"/moved/heed.toml"), os.Rename(root+"/moved", root+"/dotfiles")))
	if change := o.next(); change.Err != nil || change.Settings.FontSize != 9 {
		t.Errorf("got %+v", change)
	}
}

// A slip of one character that Heed reports must leave what the careful settings protect as it was.
func TestNoReportedSlipLoosensTheSettings(t *testing.T) {
	good := salvage(careful).resolve(Reading{Settings: Defaults()})
	random := rand.New(rand.NewPCG(1, 1))
	const slips = "abeS0,.\"'[]= \n"
	for range 1500 {
		at := random.IntN(len(careful))
		typed := []string{"", string(slips[random.IntN(len(slips))])}[random.IntN(2)]
		text := careful[:at] + typed + careful[at+random.IntN(2):]
		found := salvage(text)
		if _, err := parse(text); err != nil {
			found.breakWith(err)
		}
		s := found.resolve(good).Settings
		isKept := s.Scrollback == 60000 && !s.SaveScrollback && s.EnableTerminalAgentHooks && slices.Contains(s.HooksExcept, "codex") && s.TitleProvider == "openai"
		if len(found.faults) > 0 && !isKept {
			t.Fatalf("%q gave %+v", text, s)
		}
	}
}

func TestASyntaxErrorBlamesTheLineToMend(t *testing.T) {
	for text, parts := range map[string][]string{
		"hooksExcept = [\"codex\"\n\n# why\nsound = false\n":       {"line 2:", "missing ]"},
		"hooksExcept = [\"codex\",\nfontSize = 9\n":                {"line 2:", "missing ]"},
		"hooksExcept = [\"codex\",\n[keys]\na = 'F1'\n":            {"line 2:", "missing ]"},
		"hooksExcept = [\n 'codex',\n 'pi'\ndismissedHints = []\n": {"line 2:", "missing ]"},
		"hooksExcept = [\"codex\"\n# the end\n":                    {"line 2:", "missing ]"},
		"hooksExcept = [\"codex\"":                                 {"line 2:", "missing ]"},
		"keys = { a = 'F1'\nsound = false\n":                       {"line 2:", "missing }"},
		"notifyCommand = '''x\nsound = false\n":                    {"line 2:", "missing '''"},
		"shell = \"zsh\nsound = false\n":                           {"line 2:"},
		"[keys\na = 'F1'\n":                                        {"line 2:"},
		"hooksExcept = [\n 'codex',\n pi,\n]\n":                    {"line 4:"},
		"[keys]\r\n# a\r\na = ['F1'\r\nb = 'F2'\r\n":               {"line 4:", "missing ]"},
		"scrollback = 60,000\n":                                    {"line 2:", "as 60000"},
		"lineHeight = 1,2\n":                                       {"line 2:", "as 1.2"},
	} {
		_, err := parse("banners = true # on\n" + text)
		wantError(t, err, parts...)
	}
}

func TestAdviceNeverOffersAnotherValueThanTheUsers(t *testing.T) {
	for text, advice := range map[string]string{
		"saveScrollback = False": "write it as saveScrollback = false",
		"autoTitle = yes":        "write it as autoTitle = true",
		"titleProvider = openai": `write it as titleProvider = "openai"`,
		"hooksExcept = [codex]":  `write it as hooksExcept = ["codex"]`,
		"scrollback = 60k":       "use a whole number from 0 to 200000, without quotes or a unit",
		"saveScrollback = flase": "use true or false",
		"shell = ":               "name = value",
	} {
		wantError(t, second(parse(text)), advice)
	}
}

func TestAPlainMistakeInTheFileAppliesAndIsReportedButIsRefusedAsAChange(t *testing.T) {
	for _, c := range []struct{ text, patch, cause string }{
		{"darkPalette = 'nrod'", `{"darkPalette": "nrod"}`, `"nord"`},
		{"lightPalette = 'nord'", `{"lightPalette": "nord"}`, `"github"`},
		{"titleUrl = 'localhost:11434'", `{"titleUrl": "localhost:11434"}`, "http://"},
		{"keys.tab.new = 'control + c'", `{"keys": {"tab.new": "Ctrl+C"}}`, "Ctrl+C to interrupt"},
	} {
		o := openText(t, c.text)
		if wantError(t, o.Err(), "line 1", c.cause); reflect.DeepEqual(o.Settings(), Defaults()) {
			t.Errorf("%s did not apply", c.text)
		}
		wantError(t, openText(t, "").update(c.patch), c.cause)
	}
	must(t, openText(t, "keys.a = 'Ctrl+C'").update(`{"keys": {"a": "Ctrl+C", "b": "Ctrl+Shift+C"}}`))
}

func TestASettingBelowATableIsReportedAndCostsNoEntry(t *testing.T) {
	o := openText(t, "[commands]\nplan = 'claude'\ntheme = 'dark'\nsound = false\n\"shell\" = 'zsh'\n[keys]\neditor = 'vim'\n")
	wantError(t, o.Err(), "line 3: below [commands], theme is a saved command", "line 4: sound has no effect", "line 7: editor has no effect")
	if len(o.Settings().Commands) != 3 || strings.Contains(o.Err().Error(), "shell") {
		t.Errorf("got %v, %v", o.Settings().Commands, o.Err())
	}
	if must(t, o.update(`{"keys": {"a": "F1"}}`)); !strings.Contains(o.text(), "editor = 'vim'") {
		t.Errorf("changing a key deleted a line:\n%s", o.text())
	}
}

func TestATextSettingBelowANestedTableKeepsItsValue(t *testing.T) {
	for _, header := range []string{"[keys.tab]", "[commands.plan]"} {
		o := openText(t, careful).restart(replacing("titleProvider", header+"\ntitleProvider"))
		if wantError(t, o.Err(), "line 7", "move titleProvider above"); o.Settings().TitleProvider != "openai" {
			t.Errorf("%s gave %+v", header, o.Settings())
		}
	}
}

func TestAPastedKeyIsNeitherStoredNorRepeated(t *testing.T) {
	for _, key := range []string{"sk-made-up", "gsk_madeUp0Key1For2Tests3x", "hf_MadeUpKeyFOrTEsTsOnLy", "0123456789abcdef0123456789abcdef", "KEY=made.up"} {
		empty := openText(t, "")
		_, typedErr := ParseValue(keyVariable, key)
		errs := []error{typedErr, empty.update(fmt.Sprintf(`{"titleKeyVariable": %q}`, key))}
		stored := empty.text()
		for _, form := range []string{`titleKeyVariable = "%s"`, `titleKeyVariable = %s`, `titleKeyVariable = "%s`, `titleKeyVariable = ["%s"]`, `apiKey: %s`, "[keys]\ntitleKeyVariable = '%s'"} {
			o := openText(t, fmt.Sprintf(form, key))
			copied, err := os.ReadFile(o.path + ".last-good")
			must(t, err)
			errs, stored = append(errs, o.Err()), stored+string(copied)+fmt.Sprint(o.Settings())
		}
		if all := fmt.Sprint(errs, stored); slices.Contains(errs, nil) || strings.Contains(all, key) {
			t.Errorf("%s gave %v", key, errs)
		}
	}
	for _, name := range []string{"OPENAI_API_KEY", "openrouter_key", "myOpenRouterApiKeyForHeed", "GPT4OMINITITLESKEY", "_K2", ""} {
		must(t, checkKeyVariable(name))
	}
}

func FuzzRead(f *testing.F) {
	f.Add(careful + "[commands]\nsound = false\ntheme = 'x'\n")
	f.Add("hooksExcept = [\"codex\"\n[[keys]]\n\"\" = 1\nscrollback.a = 60.000")
	f.Fuzz(func(t *testing.T, text string) {
		if fault, ok := errors.AsType[*syntaxError](second(parse(text))); ok && (fault.line < 1 || fault.line > 1+strings.Count(text, "\n")) {
			t.Errorf("%q has no line %d", text, fault.line)
		}
		first := salvage(text).resolve(salvage(careful).resolve(Reading{Settings: Defaults()}))
		if again := salvage(text).resolve(first); !reflect.DeepEqual(again.Settings, first.Settings) {
			t.Errorf("reading %q again gave %+v after %+v", text, again.Settings, first.Settings)
		}
	})
}

func second(_ *document, err error) error { return err }
