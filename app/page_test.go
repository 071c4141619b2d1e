package app

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"heed/backend/api"
	"heed/backend/sys/shellword"
	"heed/backend/testkit"
)

// These tests hold together what the window and the page each spell out for themselves.

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.FromSlash(path))
	testkit.Must(t, err)
	return string(text)
}

// members lists the lines of an interface in bridge.ts, without comments and without the names of parameters.
func members(t *testing.T, name string) []string {
	t.Helper()
	_, body, _ := strings.Cut(readFile(t, "../frontend/src/platform/bridge.ts"), "export interface "+name+" {\n")
	body, _, _ = strings.Cut(body, "\n}")
	parameterName := regexp.MustCompile(`(\(|, )\w+: `)
	var lines []string
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "/*") {
			lines = append(lines, parameterName.ReplaceAllString(line, "$1"))
		}
	}
	return lines
}

func typeScriptName(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "number"
	case reflect.Slice:
		return typeScriptName(goType.Elem()) + "[]"
	default:
		return goType.Name()
	}
}

func signature(method reflect.Method) string {
	var parameters []string
	for i := 1; i < method.Type.NumIn(); i++ {
		parameters = append(parameters, typeScriptName(method.Type.In(i)))
	}
	result := "void"
	if method.Type.NumOut() > 0 && method.Type.Out(0) != reflect.TypeFor[error]() {
		result = typeScriptName(method.Type.Out(0))
	}
	return fmt.Sprintf("%s(%s): Promise<%s>;", method.Name, strings.Join(parameters, ", "), result)
}

func expectSame(t *testing.T, inGo, inPage []string) {
	t.Helper()
	slices.Sort(inGo)
	slices.Sort(inPage)
	if !slices.Equal(inGo, inPage) {
		t.Errorf("the window has\n%s\n\nand the page has\n%s", strings.Join(inGo, "\n"), strings.Join(inPage, "\n"))
	}
}

func TestPageDeclaresTheBridgesCalls(t *testing.T) {
	bridge := reflect.TypeFor[*Bridge]()
	var calls []string
	for method := range bridge.Methods() {
		calls = append(calls, signature(method))
	}
	expectSame(t, calls, members(t, "Bridge"))
}

func TestPageDeclaresTheBridgesResults(t *testing.T) {
	for _, result := range []reflect.Type{reflect.TypeFor[Info](), reflect.TypeFor[SidebarLayout](), reflect.TypeFor[api.PageAccess]()} {
		var fields []string
		for _, field := range reflect.VisibleFields(result) {
			fields = append(fields, fmt.Sprintf("%s: %s;", field.Tag.Get("json"), typeScriptName(field.Type)))
		}
		expectSame(t, fields, members(t, result.Name()))
	}
}

func TestPageDeclaresTheWindowsEvents(t *testing.T) {
	var sent, declared []string
	for _, constant := range regexp.MustCompile(`\tevent\w+ += "(.*?)"`).FindAllStringSubmatch(readFile(t, "window.go"), -1) {
		sent = append(sent, constant[1])
	}
	for _, member := range members(t, "WindowEvents") {
		event, _, _ := strings.Cut(member, ":")
		declared = append(declared, strings.Trim(event, `"`))
	}
	expectSame(t, sent, declared)
}

func TestPageDismissesTheCloseHint(t *testing.T) {
	if call := fmt.Sprintf("dismiss(%q)", closeHint); !strings.Contains(readFile(t, "../frontend/src/app/lifecycle.ts"), call) {
		t.Errorf("the page never calls %s, so the window would ask at every close", call)
	}
}

// The page's own test holds its shellQuote to the same file.
func TestPageQuotesAsTheDaemonDoes(t *testing.T) {
	var quoted map[string]string
	testkit.Must(t, json.Unmarshal([]byte(readFile(t, "../frontend/src/features/terminal/testdata/quoted.json")), &quoted))
	for word, want := range quoted {
		if got := shellword.Join(word); got != want {
			t.Errorf("%q is quoted as %s, and in the page as %s", word, got, want)
		}
	}
}
