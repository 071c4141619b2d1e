package daemon

import (
	"context"
	"net"
	"net/http"
	"slices"

	"heed/backend/feature/messages"
	"heed/backend/session/manager"
	"heed/backend/sys/process"
)

// peer is the process at the other end of the unix socket, as the kernel names it.
type peer struct {
	pid, uid int
	// err is set if the kernel would not say.
	err error
}

type peerKey struct{}

func withPeer(ctx context.Context, conn net.Conn) context.Context {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return ctx
	}
	pid, uid, err := process.Peer(socket)
	return context.WithValue(ctx, peerKey{}, peer{pid: pid, uid: uid, err: err})
}

// peerOf returns the sender of a request, and false for one that came over the loopback port.
func peerOf(r *http.Request) (peer, bool) {
	sender, ok := r.Context().Value(peerKey{}).(peer)
	return sender, ok
}

// callerPID is the process that sent a request, or 0 for the loopback port.
func callerPID(r *http.Request) int {
	sender, _ := peerOf(r)
	return sender.pid
}

// callerOf returns the terminal in which a request's sender runs, or nil. It goes by ancestry, never by HEED_TERMINAL_ID:
// an agent's server that is shared by several terminals gives every tool the environment of the one that started it.
func (s *server) callerOf(r *http.Request) (entry *manager.Entry, isUnderSharedServer bool) {
	sender, onSocket := peerOf(r)
	if !onSocket {
		return nil, false
	}
	id, shared := s.hub.Locate(sender.pid)
	return s.terminals.ByID(id), shared
}

// senderOf tells who sends a message. Under a shared server, only the conversation that it names can show its terminal.
func (s *server) senderOf(r *http.Request, conversationID string) messages.Sender {
	entry, isUnderSharedServer := s.callerOf(r)
	if entry != nil {
		return messages.Sender{TerminalID: entry.ID, Agent: entry.Info().Agent != ""}
	}
	if isUnderSharedServer && conversationID != "" {
		isOther := func(entry *manager.Entry) bool { return entry.Info().ConversationID != conversationID }
		if found := slices.DeleteFunc(s.terminals.Entries(), isOther); len(found) == 1 {
			return messages.Sender{TerminalID: found[0].ID, Agent: true}
		}
	}
	return messages.Sender{Agent: isUnderSharedServer}
}
