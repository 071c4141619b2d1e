package agent

import (
	"strings"
	"unicode"

	"heed/backend/api"
	"heed/backend/sys/lazyregexp"
)

// titles describes an agent's window titles.
type titles struct {
	// signature, if set, matches only this agent's titles. It names the agent behind ssh.
	signature lazyregexp.Pattern
	// rules are tried in order.
	rules []titleRule
}

// titleRule gives the state of the titles that it matches. What it matches is the status, and is not shown.
type titleRule struct {
	pattern lazyregexp.Pattern
	state   api.State
}

func shows(state api.State, pattern string) titleRule {
	return titleRule{lazyregexp.New(pattern), state}
}

// ByTitle returns the provider that a title gives away, or nil.
func ByTitle(title string) *Provider {
	return find(func(p *Provider) bool {
		return p.titles.signature != nil && p.titles.signature().MatchString(strings.TrimSpace(title))
	})
}

// ReadTitle splits a title into the state that it shows and the rest. The
// provider may be nil, for a program that is no known agent.
func ReadTitle(p *Provider, title string) (api.State, string) {
	title = strings.TrimSpace(title)
	if p != nil && title != "" {
		for _, rule := range p.titles.rules {
			if at := rule.pattern().FindStringIndex(title); at != nil {
				return rule.state, strings.TrimSpace(title[:at[0]] + title[at[1]:])
			}
		}
	}
	return api.StateUnknown, strings.TrimLeftFunc(title, func(r rune) bool {
		return unicode.In(r, unicode.Braille, unicode.Variation_Selector) || strings.ContainsRune(" ✳✶✻✽✢✦◐◑◒◓", r)
	})
}

// ShowsStatus reports whether a title carries one of an agent's status marks. The provider may be nil.
func ShowsStatus(p *Provider, title string) bool {
	state, rest := ReadTitle(p, title)
	return state != api.StateUnknown && rest != strings.TrimSpace(title)
}
