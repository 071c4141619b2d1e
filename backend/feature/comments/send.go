package comments

import (
	"slices"

	"heed/backend/api"
	"heed/backend/api/apierr"
)

// Send gives a terminal's comments to send as one text, with their paths as seen from folder. They stay if it fails.
func (s *Service) Send(terminalID, folder string, send func(text string) (api.Message, error)) (api.Message, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	comments := s.waiting(terminalID)
	if len(comments) == 0 {
		return api.Message{}, apierr.Conflict("there are no comments to send")
	}
	message, err := send(compose(locate(comments), folder))
	if err != nil {
		return api.Message{}, err
	}
	next := slices.Clone(s.records)
	for i, r := range next {
		if r.waitsIn(terminalID) {
			next[i].MessageID = message.ID
		}
	}
	s.follow(s.settled(next))
	return message, nil
}

// Settle is to be called after a message has changed.
func (s *Service) Settle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.follow(s.settled(s.records))
}

// settled drops the comments that an agent has taken, and brings back those whose message failed or was cancelled.
func (s *Service) settled(records []record) []record {
	var kept []record
	for _, r := range records {
		if r.MessageID != "" && s.Terminals.ByID(r.TerminalID) != nil {
			// A stop makes Heed forget only the messages that it has typed.
			switch message, err := s.Message(r.MessageID); {
			case err != nil, message.Receipt == api.ReceiptAccepted:
				continue
			case message.Receipt == api.ReceiptFailed:
				r.MessageID = ""
			}
		}
		kept = append(kept, r)
	}
	return kept
}
