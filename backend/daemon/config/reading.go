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

	// guessed lists the settings that a mistake hides and that have no last good value.
	guessed []string
	// kept lists the settings that have their last good value in place of the file's.
	kept []string
	// harmless lists the strays that took no setting's place when they appeared.
	harmless []string
}

// IsGuess reports whether neither the file nor the last good settings vouch for a
// setting. Nothing may be deleted, installed or sent on the strength of a guess.
func (r Reading) IsGuess(name string) bool { return slices.Contains(r.guessed, name) }

// Doubt is the file's fault if that makes a setting a guess, and otherwise nil.
func (r Reading) Doubt(name string) error {
	if !r.IsGuess(name) {
		return nil
	}
	return cmp.Or(r.Err, fmt.Errorf("the value of %s is not known", name))
}

// Cautious returns settings under which no guess cuts history or sends a message away.
func (r Reading) Cautious() api.Settings {
	settings := r.Settings
	if r.IsGuess("scrollback") {
		settings.Scrollback = api.MaxScrollback
	}
	if r.IsGuess("autoTitle") {
		settings.AutoTitle = false
	}
	return settings
}

// resolve fills in from the last reading what the file's mistakes hide.
func (f *findings) resolve(last Reading) Reading {
	next := Reading{Settings: f.settings, harmless: f.strays}
	// A setting whose line went as an unknown name came was probably renamed by mistake, however unlike the two are.
	hasNewStray := slices.ContainsFunc(f.strays, func(name string) bool { return !slices.Contains(last.harmless, name) })
	for _, name := range Names() {
		s, _ := find(&next.Settings, name)
		before, _ := find(&last.Settings, name)
		if hasNewStray && !f.given[name] && !f.doubted[name] && !last.IsGuess(name) && !s.equals(before) {
			f.doubted[name] = true
			next.harmless = last.harmless
		}
		switch {
		case !f.broken && !f.doubted[name]:
		case last.IsGuess(name):
			next.guess(name, f)
		case !s.equals(before):
			next.keep(s, before, f)
		}
	}
	if f.broken {
		next.harmless = last.harmless
		return next
	}
	next.keepEntries(f.strays, last.Settings)
	next.holdSwitches(f, last)
	return next
}

func (r *Reading) guess(name string, f *findings) {
	if name == "scrollback" && !f.doubted[name] && f.given[name] {
		return // Its readable line is as sure a limit as any.
	}
	if name == "saveScrollback" && f.doubted[name] {
		r.Settings.SaveScrollback = false
	}
	r.guessed = append(r.guessed, name)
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
func (r *Reading) keepEntries(strays []string, last api.Settings) {
	keep := func(table string, entries, before map[string]string) {
		for name, value := range before {
			_, isGiven := entries[name]
			if !isGiven && slices.Contains(strays, table+"."+name) {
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
		case !s.field.Bool() || r.IsGuess(name):
		case last.IsGuess(name):
			r.guessed = append(r.guessed, name)
		case !before.field.Bool():
			s.field.SetBool(false)
			r.kept = append(r.kept, name)
		}
	}
}

// meanwhile tells the user what holds until the file is mended, or is nil.
func (r Reading) meanwhile(broken bool) error {
	var effects []string
	note := func(applies bool, effect string) {
		if applies {
			effects = append(effects, effect)
		}
	}
	note(broken && len(r.guessed) == 0, "keeps the last good settings")
	note(!broken && len(r.kept) > 0, "keeps the last good value of "+inWords(r.kept))
	note(r.IsGuess("scrollback"), "cuts no history")
	note(r.IsGuess("saveScrollback") && !r.Settings.SaveScrollback, "neither saves nor deletes scrollback")
	note(r.IsGuess("enableTerminalAgentHooks"), "leaves hooks as they are")
	note(r.IsGuess("autoTitle") && r.Settings.AutoTitle, "asks for no titles")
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
