package scripted

import (
	"net/http"
	"strconv"
	"time"
)

// Limit is a subscription's usage limit.
type Limit struct {
	ResetsAt time.Time
	// Weekly names the week's limit in place of the five hours'.
	Weekly bool
	// ShowsUsage adds the headers of Responses that say how much is used up. A client may then offer a cheaper model.
	ShowsUsage bool
}

// write refuses a request in Anthropic's way for Messages, and in OpenAI's for the other APIs.
func (l Limit) write(w http.ResponseWriter, d dialect) {
	header := w.Header()
	reset := strconv.FormatInt(l.ResetsAt.Unix(), 10)
	claim, minutes := "five_hour", "300"
	if l.Weekly {
		claim, minutes = "seven_day", "10080"
	}
	if _, isMessages := d.(messages); isMessages {
		header.Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		header.Set("Anthropic-Ratelimit-Unified-Reset", reset)
		header.Set("Anthropic-Ratelimit-Unified-Representative-Claim", claim)
		writeError(w, http.StatusTooManyRequests, "This request would exceed your account's rate limit.")
		return
	}
	if l.ShowsUsage {
		header.Set("X-Codex-Primary-Used-Percent", "100")
		header.Set("X-Codex-Primary-Window-Minutes", minutes)
		header.Set("X-Codex-Primary-Reset-At", reset)
	}
	writeJSON(w, http.StatusTooManyRequests, object{
		"error": object{"type": "usage_limit_reached", "plan_type": "plus", "resets_at": l.ResetsAt.Unix()},
	})
}
