package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"heed/backend/api"
	"heed/backend/status/agent"
)

// limitsOf names, for a switch that makes Heed act outside itself, the settings that say where it acts.
func limitsOf(name string, settings api.Settings) []string {
	switch {
	case name == "enableTerminalAgentHooks":
		return []string{"hooksExcept"}
	case name == "autoTitle" && settings.TitleProvider == "openai":
		return []string{"titleProvider", "titleUrl", keyVariable}
	case name == "autoTitle":
		return []string{"titleProvider"}
	}
	return nil
}

// Reading is the settings in force, and how far they can be trusted.
type Reading struct {
	// Settings' lists and tables must not be modified.
	Settings api.Settings
	// Err says what is wrong with the file, one fault to a line, or is nil.
	Err error

	// uncertain lists the settings that a mistake hides and that have no last good value.
	uncertain []string
	// kept lists the settings that have their last good value in place of the file's.
	kept []string
	// harmless lists the unplaced names that took no setting's place when they appeared.
	harmless []string
}

// IsUncertain reports whether a mistake in the file hides a setting that has no last good value.
// Nothing may be deleted, installed or sent because of such a setting.
func (r Reading) IsUncertain(name string) bool { return slices.Contains(r.uncertain, name) }

// Doubt is the file's fault if that makes a setting uncertain, and otherwise nil.
func (r Reading) Doubt(name string) error {
	if !r.IsUncertain(name) {
		return nil
	}
	return cmp.Or(r.Err, fmt.Errorf("the value of %s is not known", name))
}

// Cautious returns settings under which nothing uncertain cuts history or sends a message away.
func (r Reading) Cautious() api.Settings {
	settings := r.Settings
	if r.IsUncertain("scrollback") {
		settings.Scrollback = api.MaxScrollback
	}
	if r.IsUncertain("autoTitle") {
		settings.AutoTitle = false
	}
	return settings
}

// resolve fills in from the last reading what the file's mistakes hide.
func (f *findings) resolve(last Reading) Reading {
	next := Reading{Settings: f.settings, harmless: f.unplaced}
	// If one edit removed a setting's line and added an unknown name, the name is probably that setting misspelt.
	hasNewUnplaced := slices.ContainsFunc(f.unplaced, func(name string) bool { return !slices.Contains(last.harmless, name) })
	for _, name := range Names() {
		s, _ := find(&next.Settings, name)
		before, _ := find(&last.Settings, name)
		isMissing := !f.given[name] && !f.doubted[name]
		hadOwnValue := !last.IsUncertain(name) && !s.equals(before)
		if hasNewUnplaced && isMissing && hadOwnValue {
			f.doubted[name] = true
			next.harmless = last.harmless
		}
		switch {
		case !f.broken && !f.doubted[name]:
		case last.IsUncertain(name):
			next.markUncertain(name, f)
		case !s.equals(before):
			next.keep(s, before, f)
		}
	}
	if f.broken {
		next.harmless = last.harmless
		return next
	}
	next.keepEntries(f.unplaced, last.Settings)
	next.keepColours(f.unplaced, last.Settings)
	next.holdSwitches(f, last)
	return next
}

func (r *Reading) markUncertain(name string, f *findings) {
	if name == "scrollback" && !f.doubted[name] && f.given[name] {
		return // its own line can be read, which is enough to cut history by
	}
	if name == "saveScrollback" && f.doubted[name] {
		r.Settings.SaveScrollback = false
	}
	if name == "saveHistory" && f.doubted[name] {
		r.Settings.SaveHistory = false
	}
	r.uncertain = append(r.uncertain, name)
}

func (r *Reading) keep(s, before setting, f *findings) {
	if s.key != "hooksExcept" || f.broken || !f.given[s.key] {
		s.field.Set(before.field)
		r.kept = append(r.kept, s.key)
		return
	}
	// The list has a misspelt id. Its other ids count, and whoever was left out stays out.
	ids, _ := reflect.TypeAssert[[]string](before.field)
	for _, id := range ids {
		if agent.ByID(id) != nil && !slices.Contains(r.Settings.HooksExcept, id) {
			r.Settings.HooksExcept = append(r.Settings.HooksExcept, id)
		}
	}
}

// keepEntries gives each entry of a table that has a bad value its last good one.
func (r *Reading) keepEntries(unplaced []string, last api.Settings) {
	keep := func(table string, entries, before map[string]string) {
		for name, value := range before {
			_, isGiven := entries[name]
			if !isGiven && slices.Contains(unplaced, table+"."+name) {
				entries[name] = value
			}
		}
	}
	keep("keys", r.Settings.Keys, last.Keys)
	keep("commands", r.Settings.Commands, last.Commands)
}

// holdSwitches keeps a switch from coming on while a setting that limits it is in doubt.
func (r *Reading) holdSwitches(f *findings, last Reading) {
	for _, name := range Names() {
		s, _ := find(&r.Settings, name)
		before, _ := find(&last.Settings, name)
		switch {
		case !slices.ContainsFunc(limitsOf(name, r.Settings), func(limit string) bool { return f.doubted[limit] }):
		case !s.field.Bool() || r.IsUncertain(name):
		case last.IsUncertain(name):
			r.uncertain = append(r.uncertain, name)
		case !before.field.Bool():
			s.field.SetBool(false)
			r.kept = append(r.kept, name)
		}
	}
}

// untilMended tells the user what holds until the file is mended, or is nil.
func (r Reading) untilMended(broken bool) error {
	var effects []string
	note := func(applies bool, effect string) {
		if applies {
			effects = append(effects, effect)
		}
	}
	note(broken && len(r.uncertain) == 0, "keeps the last good settings")
	note(!broken && len(r.kept) > 0, "keeps the last good value of "+inWords(r.kept))
	note(r.IsUncertain("scrollback"), "cuts no history")
	note(r.IsUncertain("saveScrollback") && !r.Settings.SaveScrollback, "neither saves nor deletes scrollback")
	note(r.IsUncertain("saveHistory") && !r.Settings.SaveHistory, "records no turns")
	note(r.IsUncertain("enableTerminalAgentHooks") || r.IsUncertain("hookFolders"), "leaves hooks as they are")
	note(r.IsUncertain("autoTitle") && r.Settings.AutoTitle, "asks for no titles")
	if len(effects) == 0 {
		return nil
	}
	return fmt.Errorf("Until that is mended, Heed %s.", inWords(effects)) //nolint:revive,staticcheck // It is a line of its own.
}

// inWords lists items as a sentence does: "a, b and c".
func inWords(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
