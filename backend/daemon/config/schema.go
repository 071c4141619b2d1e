// Package config owns config.toml: its defaults, its validation, edits that
// keep the user's comments, and reloading. It does not know what a setting does.
package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"heed/backend/api"
	"heed/backend/status/agent"
	"heed/backend/sys/lazyregexp"
)

// maxSeconds, a year, is beyond any use and far from overflowing a time.Duration.
const maxSeconds = 365 * 24 * 60 * 60

// Defaults returns the settings that an empty file gives.
func Defaults() api.Settings {
	return api.Settings{
		HooksExcept:        []string{},
		HookFolders:        []string{},
		Banners:            true,
		Sound:              true,
		RemindAfterSeconds: 600,
		LongCommandSeconds: 30,
		Scrollback:         10000,
		SaveScrollback:     true,
		SaveHistory:        true,
		HistoryDays:        30,
		HistoryMegabytes:   1024,
		Theme:              "system",
		DarkPalette:        "heed-dark",
		LightPalette:       "heed-light",
		FontFamily:         "JetBrains Mono",
		FontSize:           13,
		LineHeight:         1,
		CursorStyle:        "block",
		Renderer:           "auto",
		TitleProvider:      "claude",
		DismissedHints:     []string{},
		Keys:               map[string]string{},
		Commands:           map[string]string{},
		DarkColors:         map[string]string{},
		LightColors:        map[string]string{},
		DarkImport:         map[string]string{},
		LightImport:        map[string]string{},
	}
}

func bounds(key string) (low, high float64) {
	switch key {
	case "scrollback":
		return 0, api.MaxScrollback
	case "historyDays":
		return 1, 3650
	case "historyMegabytes":
		return 16, 1 << 20
	case "fontSize":
		return 6, 72
	case "lineHeight":
		return 1, 2
	}
	return 0, maxSeconds
}

// choices lists the values that a text may have. Nil allows any.
func choices(key string) []string {
	switch key {
	case "theme":
		return []string{"system", "dark", "light"}
	case "cursorStyle":
		return []string{"block", "bar", "underline"}
	case "renderer":
		return []string{"auto", "webgl", "dom"}
	case "titleProvider":
		return []string{"claude", "openai"}
	}
	return nil
}

// Names lists every setting, in the order of api.Settings.
func Names() []string {
	var names []string
	for field := range reflect.TypeFor[api.Settings]().Fields() {
		names = append(names, field.Tag.Get("json"))
	}
	return names
}

// setting is one field of an api.Settings.
type setting struct {
	key   string
	field reflect.Value
}

func find(settings *api.Settings, key string) (setting, error) {
	index := slices.Index(Names(), key)
	if index < 0 {
		return setting{}, fmt.Errorf("there is no setting %q; %s", excerpt(key), suggest(key))
	}
	return setting{key, reflect.ValueOf(settings).Elem().Field(index)}, nil
}

func (s setting) equals(other setting) bool {
	return reflect.DeepEqual(s.field.Interface(), other.field.Interface())
}

// assign takes a value as TOML or JSON decodes it. Its error is the fix.
func (s setting) assign(value any) error {
	var result any
	var err error
	switch s.field.Kind() {
	case reflect.Bool:
		if _, ok := value.(bool); !ok {
			return errors.New("use true or false, without quotes")
		}
		result = value
	case reflect.Int, reflect.Float64:
		result, err = s.number(value)
	case reflect.String:
		result, err = s.text(value)
	case reflect.Slice:
		result, err = s.list(value)
	default:
		result, err = s.table(value)
	}
	if err == nil {
		s.field.Set(reflect.ValueOf(result).Convert(s.field.Type()))
	}
	return err
}

func (s setting) number(value any) (float64, error) {
	number, ok := value.(float64)
	if whole, isWhole := value.(int64); isWhole {
		number, ok = float64(whole), true
	}
	kind := "a number"
	if s.field.Kind() == reflect.Int {
		kind = "a whole number"
		ok = ok && number == math.Trunc(number)
	}
	low, high := bounds(s.key)
	if ok && number >= low && number <= high {
		return number, nil
	}
	text, isText := value.(string)
	switch {
	case groupedDigits().MatchString(text):
		return 0, ungroupFix(text)
	case isText:
		return 0, fmt.Errorf("use %s from %.0f to %.0f, without quotes or a unit", kind, low, high)
	}
	return 0, fmt.Errorf("use %s from %.0f to %.0f", kind, low, high)
}

// groupedDigits matches thousands as people write them: 60,000 or 60.000 or 60 000.
var groupedDigits = lazyregexp.New(`^\d{1,3}([.,'\p{Zs}]\d{3})+$`)

func ungroupFix(number string) error {
	groups := strings.FieldsFunc(number, func(r rune) bool { return !unicode.IsDigit(r) })
	return fmt.Errorf("write the number with digits only, as %s", strings.Join(groups, ""))
}

func oneOf(allowed []string) error {
	return fmt.Errorf(`use one of "%s"`, strings.Join(allowed, `", "`))
}

func (s setting) text(value any) (string, error) {
	text, ok := value.(string)
	if allowed := choices(s.key); allowed != nil && !slices.Contains(allowed, text) {
		return "", oneOf(allowed)
	}
	if !ok {
		return "", errors.New("use text in quotes")
	}
	if s.key == keyVariable {
		return text, checkKeyVariable(text)
	}
	if s.key == "hookFolders" {
		return text, checkHookFolder(text)
	}
	return text, nil
}

func (s setting) list(value any) ([]string, error) {
	if only, ok := value.(string); ok && only != "" {
		value = []any{only}
	}
	items, ok := value.([]any)
	if !ok && value != nil {
		return nil, errors.New(`use a list in brackets, such as ["one", "two"]`)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = s.text(item); err != nil {
			return nil, fmt.Errorf("for each item, %w", err)
		}
	}
	return texts, nil
}

// checkAgents stands apart from assign, so that one misspelt id does not give the other agents hooks.
func checkAgents(ids []string) error {
	for _, id := range ids {
		if agent.ByID(id) == nil {
			return fmt.Errorf("hooksExcept names %q, which is no agent's id: use %s", excerpt(id), strings.Join(agentIDs(), ", "))
		}
	}
	return nil
}

func agentIDs() (ids []string) {
	for _, provider := range agent.All() {
		ids = append(ids, provider.ID)
	}
	return ids
}

func checkHookFolder(item string) error {
	id, folder, _ := strings.Cut(item, ":")
	if !strings.HasPrefix(folder, "/") && !strings.HasPrefix(folder, "~/") {
		return errors.New(`write an agent's id, a colon and a full path, such as "claude:~/.claude-work"`)
	}
	if !slices.Contains(agentIDs(), id) {
		return fmt.Errorf("start with one of %s", strings.Join(agentIDs(), ", "))
	}
	return nil
}

// entryError is a fault in one entry of a table.
type entryError struct{ name string }

func (e entryError) Error() string {
	if slices.Contains(Names(), e.name) {
		return fmt.Sprintf("move %s above the first [table] line", e.name)
	}
	return fmt.Sprintf("give %q a text in quotes", excerpt(e.name))
}

func (s setting) table(value any) (map[string]string, error) {
	table, ok := value.(map[string]any)
	if !ok && value != nil {
		return nil, errors.New(`use a table of texts, such as { name = "text" }`)
	}
	entries, badEntries := entriesOf(s.key, table)
	if len(badEntries) > 0 && isColourTable(s.key) {
		return nil, fmt.Errorf("for %s, %w", excerpt(badEntries[0]), badEntry(s.key, badEntries[0], table))
	}
	if len(badEntries) > 0 {
		return nil, entryError{badEntries[0]}
	}
	return entries, nil
}

// entriesOf joins nested names with dots, so that tab.new needs no quotes. An entry is bad if it is no text,
// if it is a setting that was written below [keys] by mistake, if it holds an API key, or if it should be a colour and is none.
func entriesOf(key string, table map[string]any) (entries map[string]string, badEntries []string) {
	entries = map[string]string{}
	var flatten func(prefix string, table map[string]any)
	flatten = func(prefix string, table map[string]any) {
		for _, name := range sortedKeys(table) {
			text, isText := table[name].(string)
			if isColourTable(key) {
				colour, err := colourEntry(key, prefix+name, table[name])
				text, isText = colour, err == nil
			}
			nested, isNested := table[name].(map[string]any)
			isSetting := key == "keys" && slices.Contains(Names(), prefix+name)
			isSecret := name == keyVariable && holdsKey(text)
			switch {
			case isNested:
				flatten(prefix+name+".", nested)
			case isText && !isSetting && !isSecret:
				entries[prefix+name] = text
			default:
				badEntries = append(badEntries, prefix+name)
			}
		}
	}
	flatten("", table)
	return entries, badEntries
}

func invalid(key, value string, fix error) error {
	if strings.Contains(key, keyVariable) {
		return fmt.Errorf("%s must be a name, never the key itself: %w", keyVariable, fix)
	}
	return fmt.Errorf("%s cannot be %s: %w", key, excerpt(value), fix)
}
