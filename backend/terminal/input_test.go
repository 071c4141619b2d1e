package terminal_test

import (
	"slices"
	"testing"

	"heed/backend/api/frame"
	"heed/backend/terminal"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

func TestKeysReachTheProgramDuringAParse(t *testing.T) {
	s := script(t, `while read key; do echo "$key $(stty size)" >>got; done`)
	window, remote := s.attach(true), s.attach(true)
	want := ""
	arrives := func(line string) {
		t.Helper()
		want += line + "\n"
		testkit.Eventually(t, "the program reads "+line, func() bool { return s.load("got") == want })
	}
	func() {
		release := s.HoldLock()
		defer release()

		go func() {
			// Observers may ask any of these when they are told of a key.
			s.Revision()
			s.MainRevision()
			s.Size()
			s.Modes()
			s.LineMode()
			s.HasUnreadInput()
			s.ResetModesAfter(s.ForegroundGroup())
			_ = s.DropInput()
			_ = s.Write(input.FromUser, []byte("written\n"))
		}()
		arrives("written 24 80")

		window.toward <- frame.Ack(1)
		window.toward <- frame.Visible(true)
		window.toward <- frame.Cursor(0, 0)
		window.toward <- frame.Input(make([]byte, terminal.MaxInput+1))
		window.resize(100, 30)
		window.typeKeys("first\n")
		arrives("first 30 100")

		remote.resize(60, 20)
		remote.typeKeys("second\n")
		arrives("second 20 60")

		window.typeKeys("third\n")
		arrives("third 30 100")
	}()
	remote.waitForSize(100, 30)
	s.waitFor("Input was not sent")
}

func TestTheObserverLearnsWhoSentKeysAndOfResizes(t *testing.T) {
	s := script(t, "cat")
	testkit.Must(t, s.Write(input.FromMessage, []byte("a")))
	testkit.Must(t, s.Write(input.FromHeed, []byte("b")))
	v := s.attach(true)
	v.resize(100, 30)
	v.typeKeys("c")
	s.waitFor("abc")
	s.mu.Lock()
	defer s.mu.Unlock()
	if want := []input.Origin{input.FromMessage, input.FromHeed, input.FromUser}; !slices.Equal(s.origins, want) || s.resizes != 1 {
		t.Errorf("the origins were %v, with %d resizes", s.origins, s.resizes)
	}
}

func TestAwaitObserverOutlastsTheObserversLookAtWhatIsShown(t *testing.T) {
	s := script(t, `until [ -e go ]; do sleep 0.01; done; printf '\007shown'; read stay`)
	s.mu.Lock() // which keeps the observer waiting
	s.save("go", nil)
	s.waitFor("shown")
	if !s.IsObserverBehind() {
		t.Error("an observer that waits does not count as behind")
	}
	s.mu.Unlock()
	s.AwaitObserver()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.events) == 0 {
		t.Error("the observer has not heard the bell")
	}
}
