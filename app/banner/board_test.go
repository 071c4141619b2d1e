package banner

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

// hungService answers nothing until it is released, and then fails every call that it records.
type hungService struct {
	released chan struct{}
	calls    []string
}

func (s *hungService) Show(n api.Notification) error {
	return s.record("show " + n.TerminalID + " " + n.Body)
}

func (s *hungService) Withdraw(id string) error { return s.record("withdraw " + id) }

func (s *hungService) record(call string) error {
	<-s.released
	s.calls = append(s.calls, call)
	return errors.New("refused")
}

func (s *hungService) expectAfterRelease(t *testing.T, want ...string) {
	t.Helper()
	close(s.released)
	synctest.Wait()
	if !slices.Equal(s.calls, want) {
		t.Errorf("the service got %q, want %q", s.calls, want)
	}
}

func withStuckBanner(t *testing.T, test func(*testing.T, *Board, *hungService)) {
	synctest.Test(t, func(t *testing.T) {
		service := &hungService{released: make(chan struct{})}
		board := NewBoard(service)
		board.Show(api.Notification{TerminalID: "a", Body: "stuck"})
		synctest.Wait()
		test(t, board, service)
	})
}

func TestHungServiceGetsOnlyTheLatestWishes(t *testing.T) {
	withStuckBanner(t, func(t *testing.T, board *Board, service *hungService) {
		board.Show(api.Notification{TerminalID: "b", Body: "old"})
		board.Show(api.Notification{TerminalID: "c", Body: "seen meanwhile"})
		board.Show(api.Notification{TerminalID: "b", Body: "new"})
		board.Withdraw("c")
		board.Withdraw("a")
		board.Withdraw("never shown")
		service.expectAfterRelease(t, "show a stuck", "show b new", "withdraw a")
	})
}

func TestCloseGivesUpOnAHungService(t *testing.T) {
	withStuckBanner(t, func(t *testing.T, board *Board, service *hungService) {
		board.Show(api.Notification{TerminalID: "b", Body: "late"})
		start := time.Now()
		board.Close(time.Second)
		if waited := time.Since(start); waited != time.Second {
			t.Errorf("Close waited %v", waited)
		}
		service.expectAfterRelease(t, "show a stuck", "withdraw a")
	})
}

func TestOnlyBannersThatAreStillUpAreHandedOver(t *testing.T) {
	withStuckBanner(t, func(t *testing.T, board *Board, service *hungService) {
		board.Show(api.Notification{TerminalID: "expired"})
		board.Show(api.Notification{TerminalID: "seen"})
		service.expectAfterRelease(t, "show a stuck", "show expired ", "show seen ")
		board.NoteGone("expired")
		board.Withdraw("seen")
		if showing := board.Showing(); len(showing) != 1 || showing[0].TerminalID != "a" {
			t.Errorf("it would hand over %v", showing)
		}
	})
}
