package agents

// WithSubscription logs Claude Code in with a made-up subscription, without which a usage limit is a plain API error to it.
func WithSubscription() Option {
	return func(lab *Lab) {
		if lab.Agent.ID == "claude" {
			lab.setEnv("ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN="+apiKey)
		}
	}
}

// WithoutOwnContinuing makes Claude Code open a menu at a usage limit, where it would wait and go on by itself.
func WithoutOwnContinuing() Option {
	return func(lab *Lab) {
		if lab.Agent.ID == "claude" {
			lab.mergeJSON(".claude/settings.json", object{"autoContinueAtUsageLimit": false})
		}
	}
}
