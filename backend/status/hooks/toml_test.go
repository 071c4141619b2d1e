package hooks

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"heed/backend/api"
)

const tomlFile = ".tables/config.toml"

// newTOMLMachine has one agent, whose hooks are tables in the user's TOML file.
func newTOMLMachine(t *testing.T) *machine {
	m := newMachine(t)
	m.agents = []Agent{{ID: "tables", Name: "Tables", Command: "strict", Target: Target{
		Folders: []Folder{{Variable: "HOME", Below: ".tables"}},
		Shared:  &SharedFile{Path: "config.toml", Entries: usualEntries("tables"), AllowsBOM: true},
	}}}
	return m
}

// init makes the property test seeded. The flag -rapid.seed still overrides it.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func editTOML(t failer, text string, wanted []Entry) string {
	t.Helper()
	doc, err := parseTOML(text)
	edited := ""
	if err == nil && wanted == nil {
		edited, err = doc.without(formerShape{})
	} else if err == nil {
		edited, err = doc.with(wanted, nil)
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return edited
}

// decodeTOML returns Heed's hooks and everything else, as a decoder sees them.
func decodeTOML(t failer, text string) (ours []Entry, rest string) {
	t.Helper()
	values := map[string]any{}
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &values); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	list, _ := values["hooks"].([]any)
	values["hooks"] = append([]any{}, slices.DeleteFunc(list, func(item any) bool {
		hook, _ := item.(map[string]any)
		text := func(key string) string { value, _ := hook[key].(string); return value }
		timeout, _ := hook["timeout"].(int64)
		if isMarked(text("command")) {
			ours = append(ours, Entry{Event: text("event"), Matcher: text("matcher"), Command: text("command"), Timeout: int(timeout)})
		}
		return isMarked(text("command"))
	})...)
	encoded, _ := toml.Marshal(values)
	return ours, string(encoded)
}

// checkTOMLRoundTrip installs each list of entries in turn, and then removes them.
func checkTOMLRoundTrip(t failer, original string, lists ...[]Entry) {
	t.Helper()
	oursBefore, restBefore := decodeTOML(t, original)
	text := original
	for _, wanted := range lists {
		text = editTOML(t, text, wanted)
		ours, rest := decodeTOML(t, text)
		isMissing := func(entry Entry) bool { return !slices.Contains(ours, entry) }
		if len(ours) != len(wanted) || slices.ContainsFunc(wanted, isMissing) || rest != restBefore {
			t.Fatalf("%q became\n%s", original, text)
		}
		if again := editTOML(t, text, wanted); again != text {
			t.Fatalf("a second install changed\n%s\nto\n%s", text, again)
		}
	}
	restored := editTOML(t, text, nil)
	if ours, rest := decodeTOML(t, restored); len(ours) > 0 || rest != restBefore || len(oursBefore) == 0 && restored != original {
		t.Fatalf("%q came back as %q", original, restored)
	}
}

func TestTOMLFileGetsItsOriginalBytesBackAfterAnyUpdates(t *testing.T) {
	top := []string{"", "# note", "model = 'a' # why", "hooks = []", "hooks = [ # none yet\n]", "text = '''\n[[hooks]]\n'''",
		"hooks = [\n  {event = 'Stop', command = 'mine'}, # mine\n]", `"hooks" = [{event = "Stop", command = "x"}]`}
	tables := []string{"", "  ", "# " + Marker, "[providers.a]\nhooks = 1", "[[other.hooks]]", "\t[[ hooks ]] # mine\n\tevent = 'Stop'\n\tcommand = 'mine'"}
	entry := rapid.Custom(func(t *rapid.T) Entry {
		event := rapid.SampledFrom([]string{"Stop", "Start", "Ask"}).Draw(t, "event")
		return Entry{
			Event: event, Command: Command(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "agent"), event),
			Matcher: rapid.SampledFrom([]string{"", `^\w"`}).Draw(t, "matcher"), Timeout: rapid.IntRange(0, 2).Draw(t, "timeout"),
		}
	})
	list := rapid.SliceOfNDistinct(entry, 1, 4, func(e Entry) string { return e.Event + e.Matcher })
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom(top), 0, 3).Draw(t, "top")
		lines = append(lines, rapid.SliceOfN(rapid.SampledFrom(tables), 0, 4).Draw(t, "tables")...)
		text := strings.ReplaceAll(strings.Join(lines, "\n"), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		if toml.Unmarshal([]byte(text), new(map[string]any)) != nil {
			t.Skip("a key is defined twice")
		}
		text = rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "start") + text
		checkTOMLRoundTrip(t, text, rapid.SliceOfN(list, 1, 3).Draw(t, "lists")...)
	})
}

func FuzzTOMLEditor(f *testing.F) {
	for _, seed := range []string{
		"", "\n", byteOrderMark, "a = 1", "a = 1\r\n\r\n", "# only", "hooks = [1, {}, [{a = 2}]]", "[[hooks]]\n[hooks.x]\na = 1\n",
		"hooks = [{command = '# " + Marker + "' # a\n} # b\n, {}]", "[['hooks']] # a\ncommand = '# " + Marker + "' # b\n\n[c]\n",
		sample(f, "config.toml"),
	} {
		f.Add(seed)
	}
	file := &SharedFile{Entries: usualEntries("a"), AllowsBOM: true}
	f.Fuzz(func(t *testing.T, text string) {
		if doc, err := parseTOML(text); err == nil && doc.check("A", file) == nil {
			checkTOMLRoundTrip(t, text, file.Entries)
		}
	})
}

func TestTOMLHooksAreAddedAtTheEndAndUpdatedWhereTheyStand(t *testing.T) {
	stop := Entry{Event: "Stop", Command: "c # " + Marker, Timeout: 3}
	got := editTOML(t, "a = 1\r\n", []Entry{stop})
	if want := "a = 1\r\n\r\n[[hooks]]\r\nevent = \"Stop\"\r\ncommand = \"c # " + Marker + "\"\r\ntimeout = 3\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	const edited = "[[hooks]] # a\n# b\ntimeout = 9 # c\ncommand = 'c # " + Marker + "'\nevent = 'Stop'\n\n[later]\n"
	if got, want := editTOML(t, edited, []Entry{stop}), strings.Replace(edited, "9", "3", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := editTOML(t, "a = 1\n"+edited, nil), "a = 1\n# a\n# b\n# c\n\n[later]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTOMLHooksAreStillHeedsAfterTheAgentRewritesTheFile(t *testing.T) {
	for _, inline := range []bool{false, true} {
		m := newTOMLMachine(t)
		m.write(tomlFile, sample(t, "config.toml"))
		m.want(m.sync(true), installed)

		var values map[string]any
		m.must(toml.Unmarshal([]byte(m.read(tomlFile)), &values))
		values["default_model"] = "another"
		var rewritten strings.Builder
		m.must(toml.NewEncoder(&rewritten).SetIndentTables(true).SetTablesInline(inline).Encode(values))
		m.write(tomlFile, rewritten.String())
		m.want(m.sync(true), installed)
		m.wantFile(tomlFile, rewritten.String())

		m.want(m.sync(false), notInstalled)
		_, want := decodeTOML(t, rewritten.String())
		if ours, rest := decodeTOML(t, m.read(tomlFile)); len(ours) > 0 || rest != want {
			t.Errorf("left\n%s", m.read(tomlFile))
		}
	}
}

func TestTOMLFileThatCannotTakeHooksIsNamedAndLeftAlone(t *testing.T) {
	for text, cause := range map[string]string{
		"a = 1\nb = \n":              "line 2: it is not valid TOML",
		"a = 1\n\na = 2\n":           "line 3: it is not valid TOML",
		"a = 1\n<<<<<<< HEAD\n":      "line 2: it has an unresolved merge conflict",
		"\xff\xfea\x00":              "line 1: the file is in UTF-16",
		"a = 1\n[hooks]\nStop = 1\n": `line 2: "hooks" must be a list`,
		"[[hooks.Stop]]\n":           `line 1: "hooks" must be a list`,
		"hooks = 'none'\n":           `line 1: "hooks" must be a list`,
		"hooks.on = true\n":          `line 1: "hooks" must be a list`,
		byteOrderMark + "a = 1\n":    "line 1: Tables ignores the whole file because of its byte order mark",
	} {
		m := newTOMLMachine(t)
		m.agents[0].Target.Shared.AllowsBOM = false
		m.write(tomlFile, text)
		before := m.tree()
		m.wantError(m.sync(true)[0], cause)
		m.want(m.sync(false), notInstalled)
		m.wantTree(before)
	}
}

func TestSettingThatLandedInHeedsLastTableIsNamedAndOutlivesIt(t *testing.T) {
	m := newTOMLMachine(t)
	m.write(tomlFile, "a = 1\n")
	m.sync(true)
	m.write(tomlFile, m.read(tomlFile)+"theme = 'dark'\n")
	m.wantError(m.sync(true)[0], `"theme" has become part of one of Heed's hooks`)
	m.want(m.sync(false), notInstalled)
	m.wantFile(tomlFile, "a = 1\ntheme = 'dark'\n")
}

func newScriptMachine(t *testing.T) *machine {
	m := newMachine(t)
	m.agents = []Agent{{ID: "scripts", Name: "Scripts", Command: "strict", Target: Target{
		Folders: []Folder{{Variable: "HOME", Below: ".scripts"}},
		Files:   []OwnFile{Script("hooks/Start", "scripts", "Start"), Script("hooks/Stop", "scripts", "Stop")},
	}}}
	return m
}

func TestScriptsAreExecutableAndOutdatedOnceTheyAreNot(t *testing.T) {
	m := newScriptMachine(t)
	before := m.tree()
	m.want(m.sync(true), installed)
	after := m.tree()
	if got := after[m.path(".scripts/hooks/Start")]; !strings.HasPrefix(got, "-rwx------ #!/bin/sh\n") {
		t.Errorf("got %q", got)
	}
	m.must(os.Chmod(m.path(".scripts/hooks/Start"), 0o600))
	m.want(m.status(), api.HookOutdated)
	m.want(m.sync(true), installed)
	m.wantTree(after)
	m.want(m.sync(false), notInstalled)
	m.wantTree(before)
}

func TestUsersOwnScriptIsNamedAndNeverTouched(t *testing.T) {
	for _, content := range []string{"#!/bin/sh\necho mine\n", ""} {
		m := newScriptMachine(t)
		m.write(".scripts/hooks/Stop", content)
		before := m.tree()
		m.wantError(m.sync(true)[0], "is not Heed's file, so it is left alone")
		m.wantTree(before)
		m.want(m.sync(false), notInstalled)
		m.wantTree(before)
	}
}
