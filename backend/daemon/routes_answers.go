package daemon

import (
	"context"
	"net/http"
	"slices"

	"heed/backend/api"
	"heed/backend/session/manager"
)

// holdAnswers lasts as long as an agent's wait, so that the end of the connection tells that the waiter has gone.
func (s *server) holdAnswers(r *http.Request, wait api.Wait) (any, error) {
	if !s.readsAnswers(r, wait.Conversation) {
		return noContent, nil
	}
	for _, id := range wait.TerminalIDs {
		if entry := s.terminals.ByID(id); entry != nil {
			defer entry.ExpectAnswer()()
		}
	}
	ctx, release := s.untilStop(r)
	defer release()
	<-ctx.Done()
	return nil, context.Cause(ctx)
}

func (s *server) consumeAnswer(r *http.Request, entry *manager.Entry, answer api.Answer) (any, error) {
	if s.readsAnswers(r, answer.Conversation) {
		entry.ConsumeAnswer(answer.Turn)
	}
	return noContent, nil
}

// readsAnswers reports whether an agent will read what a request's sender prints.
// Most never look again at a command that has outlived their turn.
func (s *server) readsAnswers(r *http.Request, conversationID string) bool {
	return slices.ContainsFunc(s.agentsBehind(r, conversationID), func(entry *manager.Entry) bool {
		status := entry.Monitor.Status()
		return status.Agent != nil && (!status.ReportsIdle() || status.Agent.WakesForCommands)
	})
}
