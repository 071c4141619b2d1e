package daemon

import "heed/backend/api"

// markFor picks the attention that "mark as unread" gives back to a terminal.
// A turn that is under way gets none, since every mark says that the work has stopped.
func markFor(view api.Terminal, unread bool) api.Attention {
	switch {
	case !unread:
		return api.AttentionNone
	case view.Attention != api.AttentionNone:
		return view.Attention
	case view.State == api.StateWorking:
		return api.AttentionNone
	case view.State == api.StateBlocked:
		return api.AttentionNeedsInput
	case view.Outcome == api.OutcomeFailed:
		return api.AttentionFailed
	default:
		return api.AttentionFinished
	}
}
