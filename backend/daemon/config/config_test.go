package config

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
)

// opened is a config.toml with the changes that it has announced.
type opened struct {
	*File
	t       *testing.T
	changes chan Reading
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openPath(t *testing.T, path string) opened {
	changes := make(chan Reading, 100)
	file, err := Open(path, path+".last-good", func(_ string, cause error) { t.Error(cause) })
	must(t, err)
	file.Follow(func(change Reading) { changes <- change })
	<-changes // the present one
	t.Cleanup(file.Close)
	return opened{file, t, changes}
}

func openText(t *testing.T, text string) opened {
	path := filepath.Join(t.TempDir(), "config.toml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return openPath(t, path)
}

func (o opened) Err() error { return o.Reading().Err }

func (o opened) text() string {
	content, err := os.ReadFile(o.path)
	must(o.t, err)
	return string(content)
}

func (o opened) update(patch string) error {
	var fields map[string]json.RawMessage
	must(o.t, json.Unmarshal([]byte(patch), &fields))
	_, err := o.Update(fields)
	return err
}

func (o opened) next() Reading {
	o.t.Helper()
	select {
	case change := <-o.changes:
		return change
	case <-time.After(30 * time.Second):
		o.t.Fatal("no change was announced")
		return Reading{}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestAFirstStartWritesTheCommentedDefaults(t *testing.T) {
	o := openPath(t, t.TempDir()+"/new/config.toml")
	if o.text() != defaultFile || o.Err() != nil || !reflect.DeepEqual(o.Settings(), Defaults()) {
		t.Errorf("got %+v, %v", o.Settings(), o.Err())
	}
}

func TestTheDefaultFileAndTheManualGiveEverySettingAndItsDefault(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/settings.md")
	must(t, err)
	defaults := Defaults()
	for _, name := range Names() {
		s, _ := find(&defaults, name)
		value := render(s.field.Interface())
		if row := "| `" + name + "` | `" + value + "` |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/settings.md lacks the row %s", row)
		}
		if !strings.Contains(defaultFile, "\n# "+name+" = "+value+"\n") && !strings.Contains(defaultFile, "\n# ["+name+"]\n") {
			t.Errorf("default.toml lacks %s = %s", name, value)
		}
	}
	uncommented := regexp.MustCompile(`(?m)^# (\w+ = .*|".*" = .*|\[\w+\])$`).ReplaceAllString(defaultFile, "$1")
	_, example, _ := strings.Cut(string(manual), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	for _, text := range []string{uncommented, example} {
		if o := openText(t, text); o.Err() != nil || len(o.Settings().Keys) != 1 {
			t.Errorf("an example gave %v, %v", o.Settings().Keys, o.Err())
		}
	}
}

func TestAMistakeIsExplainedAndDoesNotVoidTheRest(t *testing.T) {
	for line, parts := range map[string][]string{
		`scrollback = "lots"`:         {`scrollback cannot be "lots"`, "a whole number from 0 to 200000"},
		`scrollback = 200001`:         {"200001", "from 0 to 200000"},
		`scrollback = 1.5`:            {"1.5", "whole number"},
		`fontSize = nan`:              {"nan", "from 6 to 72"},
		`sound = "no"`:                {`sound cannot be "no"`, "true or false"},
		`theme = "blue"`:              {`"blue"`, `"system", "dark", "light"`},
		`hooksExcept = true`:          {"hooksExcept", "in brackets"},
		`dismissedHints = [1]`:        {"[1]", "text in quotes"},
		`font_size = 14`:              {`"font_size"`, `did you mean "fontSize"?`},
		`scrolback = 14`:              {`did you mean "scrollback"?`},
		`wallpaper = 1`:               {`"wallpaper"`, "heed config get"},
		`keys.tab.new = 5`:            {"keys.tab.new cannot be 5", "in quotes"},
		`keys.theme = "dark"`:         {"move theme above"},
		`commands.sound = false`:      {"move sound above"},
		"[terminal]\nscrollback = 14": {"no table [terminal]", "move scrollback above"},
		`theme = dark`:                {"`theme = dark`", `as theme = "dark"`},
		`sound = False`:               {"`sound = False`", "as sound = false"},
		`theme = “dark”`:              {"straight quotes"},
		`shell = "C:\sh"`:             {"single quotes"},
		`banners = true`:              {"keep only one"},
		`version = "one"`:             {"use 1"},
	} {
		o := openText(t, "# mine\nbanners = false\n"+line+"\n")
		wantError(t, o.Err(), append(parts, o.path+", line 3: ")...)
		want := Defaults()
		if want.Banners = false; !reflect.DeepEqual(o.Settings(), want) {
			t.Errorf("%s gave %+v", line, o.Settings())
		}
	}
}

func TestAnAgentThatIsLeftOutStaysOutDespiteASlip(t *testing.T) {
	if o := openText(t, `hooksExcept = "codex"`); o.Err() != nil || !reflect.DeepEqual(o.Settings().HooksExcept, []string{"codex"}) {
		t.Errorf("got %q, %v", o.Settings().HooksExcept, o.Err())
	}
	o := openText(t, `hooksExcept = ["codex", "claud"]`)
	if wantError(t, o.Err(), "line 1", `"claud"`, "claude, cline, codex"); o.Settings().HooksExcept[0] != "codex" {
		t.Errorf("got %q", o.Settings().HooksExcept)
	}
	_, err := ParseValue("hooksExcept", "claud")
	wantError(t, err, "no agent's id")
}

func TestFilesAsPeopleSaveThemJustWork(t *testing.T) {
	o := openText(t, "\ufeff\tfontSize=14.5\t# big\r\nscrollback = 20_000.0\r\n'theme' = 'dark'\r\n[keys]\r\ntab.new = \"F2\"")
	s := o.Settings()
	if o.Err() != nil || s.FontSize != 14.5 || s.Scrollback != 20000 || s.Theme != "dark" || s.Keys["tab.new"] != "F2" {
		t.Errorf("got %+v, %v", s, o.Err())
	}
}

func TestAnEditChangesNothingButItsValue(t *testing.T) {
	for _, c := range []struct{ before, patch, after string }{
		{"# a\n  sound=true   # b\ntheme = 'dark'", `{"sound": false, "theme": "dark"}`, "# a\n  sound=false   # b\ntheme = 'dark'"},
		{"\ufeffsound = true\r\n", `{"sound": false, "fontSize": 9.5}`, "\ufeffsound = false\r\nfontSize = 9.5\r\n"},
		{"sound = true", `{"shell": "a \"b\" <\\> é\n"}`, "sound = true\nshell = \"a \\\"b\\\" <\\\\> é\\n\"\n"},
		{"# sound = true\nbanners = true\n", `{"sound": false}`, "# sound = true\nsound = false\nbanners = true\n"},
		{"# mine\n[keys]\n# sound = true\n", `{"sound": false}`, "sound = false\n# mine\n[keys]\n# sound = true\n"},
		{"shell = '''\n# sound = true\n'''\n", `{"sound": false}`, "shell = '''\n# sound = true\n'''\nsound = false\n"},
		{"scrollback = 'lots'\nmystery = 1\n", `{"scrollback": 10000}`, "scrollback = 10000\nmystery = 1\n"},
		{"hooksExcept = [\n 'pi', # slow\n]\n", `{"hooksExcept": ["pi", "qwen"]}`, "# slow\nhooksExcept = [\"pi\", \"qwen\"]\n"},
		{"sound = true\n", `{"keys": {"a.b": "F1"}}`, "sound = true\n\n[keys]\n\"a.b\" = \"F1\"\n"},
		{"keys = { a = 'F1' } # c\n", `{"keys": {"b": ""}}`, "keys = {\"b\" = \"\"} # c\n"},
		{"keys.a = 'F1'\n", `{"keys": {"a": "F1", "b": "F2"}}`, "keys.a = 'F1'\nkeys.\"b\" = \"F2\"\n"},
		{"[keys.tab]\nnew = 'F1'\n", `{"keys": {"tab.new": "F3", "b": "F2"}}`, "[keys.tab]\nnew = \"F3\"\n\n[keys]\n\"b\" = \"F2\"\n"},
		{
			"[keys]\n# why\nz = 'F1' # gone\ny = 'F9'\ntab.new = 'F2' # stays\n\n[commands]\nc = 'c'\n",
			`{"keys": {"tab.new": "F3", "a": "F4"}}`,
			"[keys]\n# why\n# gone\ntab.new = \"F3\" # stays\n\"a\" = \"F4\"\n\n[commands]\nc = 'c'\n",
		},
	} {
		o := openText(t, c.before)
		if err := o.update(c.patch); err != nil || o.text() != c.after {
			t.Errorf("%s on %q gave %q, %v; want %q", c.patch, c.before, o.text(), err, c.after)
		}
		if len(o.changes) != 1 {
			t.Errorf("%s on %q was announced %d times", c.patch, c.before, len(o.changes))
		}
	}
}

func TestARefusedEditWritesNothing(t *testing.T) {
	for _, c := range []struct{ text, patch, cause string }{
		{"sound = tru\n", `{"banners": false}`, "line 1"},
		{"version = 2\n", `{"banners": false}`, "newer Heed"},
		{"sound = true\rfontSize = 9\r", `{"banners": false}`, "LF or CRLF"},
		{strings.Repeat("# a\n", maxSize), `{"banners": false}`, "larger than 256 KiB"},
		{"keys = " + strings.Repeat("[", maxSize/2), `{"banners": false}`, "line 1"},
		{"\xff\xfes\x00", `{"banners": false}`, "UTF-16"},
		{"", `{"banners": false, "scrollback": -1}`, "scrollback cannot be -1"},
		{"", `{"banner": false}`, `did you mean "banners"?`},
	} {
		o := openText(t, c.text)
		if wantError(t, o.update(c.patch), c.cause); o.text() != c.text || !o.Settings().Banners {
			t.Errorf("%s changed %q to %q", c.patch, c.text, o.text())
		}
	}
}

func TestALinkedFileKeepsItsLinkAndModeAndIsWatched(t *testing.T) {
	root := t.TempDir()
	target := root + "/dotfiles/heed.toml"
	must(t, errors.Join(os.Mkdir(root+"/dotfiles", 0o700), os.WriteFile(target, nil, 0o600), os.Chmod(target, 0o644),
		os.Symlink("dotfiles/heed.toml", root+"/config.toml")))
	o := openPath(t, root+"/config.toml")
	must(t, o.update(`{"fontSize": 9}`))
	o.next()
	if info, _ := os.Stat(target); info.Mode() != 0o644 || info.Size() == 0 {
		t.Errorf("the target has mode %v and %d bytes", info.Mode(), info.Size())
	}
	must(t, os.WriteFile(target, []byte("fontSize = 10"), 0o600))
	if size := o.next().Settings.FontSize; size != 10 {
		t.Errorf("fontSize = %v", size)
	}
}

func TestEveryWayOfSavingReloads(t *testing.T) {
	text := []byte("fontSize = 20\n")
	for name, save := range map[string]func(path string) error{
		"in place": func(path string) error { return os.WriteFile(path, text, 0o600) },
		"by rename": func(path string) error {
			return errors.Join(os.WriteFile(path+".new", text, 0o600), os.Rename(path+".new", path))
		},
		"slowly, after moving the old file away": func(path string) error {
			err := os.Rename(path, path+"~")
			time.Sleep(2 * settleTime)
			return errors.Join(err, os.WriteFile(path, text, 0o600))
		},
	} {
		o := openText(t, "")
		for range 2 { // A watch on the file itself would not survive the first save.
			must(t, o.update(`{"fontSize": 9}`))
			o.next()
			must(t, save(o.path))
			if change := o.next(); change.Settings.FontSize != 20 || change.Err != nil {
				t.Errorf("%s: got %v, %v", name, change.Settings.FontSize, change.Err)
			}
		}
	}
}

func TestABrokenFileKeepsTheLastGoodSettingsUntilMendedOrDeleted(t *testing.T) {
	o := openText(t, "fontSize = 9\n")
	for _, step := range []struct {
		text   string
		size   float64
		broken bool
	}{{"fontSize = \n", 9, true}, {"fontSize = 900\n", 9, true}, {"fontSize = 11\n", 11, false}} {
		must(t, os.WriteFile(o.path, []byte(step.text), 0o600))
		if change := o.next(); change.Settings.FontSize != step.size || (change.Err != nil) != step.broken {
			t.Errorf("%q gave %v, %v", step.text, change.Settings.FontSize, change.Err)
		}
	}
	must(t, os.Remove(o.path))
	if change := o.next(); !reflect.DeepEqual(change.Settings, Defaults()) {
		t.Errorf("deleting gave %+v", change.Settings)
	}
}

func TestValuesAreReadAsTheyAreTypedOnACommandLine(t *testing.T) {
	for _, c := range [][3]string{
		{"sound", "Off", "false"}, {"scrollback", "20_000", "20000"}, {"fontSize", "12.5", "12.5"}, {"fontFamily", "3270", `"3270"`},
		{"hooksExcept", "pi, qwen", `["pi","qwen"]`}, {"hooksExcept", `['pi']`, `["pi"]`}, {"hooksExcept", "", `[]`}, {"hooksExcept", "[pi]", `["pi"]`},
		{"keys", `{"a": "F1"}`, `{"a":"F1"}`}, {"keys", `{a = "F1"}`, `{"a":"F1"}`},
	} {
		if got, err := ParseValue(c[0], c[1]); string(got) != c[2] {
			t.Errorf("%s %q gave %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
	_, err := ParseValue("remindAfterSeconds", "10m")
	wantError(t, err, `remindAfterSeconds cannot be "10m"`, "whole number")
}

func FuzzEdit(f *testing.F) {
	f.Add(defaultFile, "a.b")
	f.Add("\ufeffshell = '''x''' # c\r\n[keys]\r\na.b = 'F1'\r\n[[x]]\r\n", "\x7f\"")
	f.Add("keys = {a = {b = 'c'}}\nhooksExcept = [ # c\n]\nsound = tru", "a")
	f.Fuzz(func(t *testing.T, text, value string) {
		value = strings.ToValidUTF8(value, "?")
		before := salvage(text).settings
		patch := map[string]json.RawMessage{}
		patch["shell"], _ = json.Marshal(value)
		patch["commands"], _ = json.Marshal(map[string]string{value: value})
		changes, err := validate(patch, before)
		must(t, err)
		edited, err := apply(text, changes)
		if err != nil {
			return
		}
		before.Shell, before.Commands = value, map[string]string{value: value}
		if after := salvage(edited).settings; !reflect.DeepEqual(after, before) {
			t.Errorf("%q became %q", text, edited)
		}
	})
}
