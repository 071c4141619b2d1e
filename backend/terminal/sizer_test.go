package terminal_test

import (
	"testing"

	"heed/backend/api/frame"
)

func TestTwoWindowsDoNotFightOverTheSize(t *testing.T) {
	s := script(t, `stty -icanon -echo; echo ready; while key=$(dd bs=3 count=1 2>/dev/null); do echo "${key#??} $(stty size)"; done`)
	s.waitFor("ready")
	other, used := s.attach(true), s.attach(true)
	other.resize(60, 20)
	used.waitForSize(60, 20)
	used.resize(100, 30)
	other.waitForSize(100, 30)

	other.typeKeys("\x1b[O") // it lost the keyboard, and says so late
	s.waitFor("O 30 100")
	other.typeKeys("\x1b[I")
	s.waitFor("I 20 60")

	other.toward <- frame.Visible(false)
	used.waitForSize(100, 30)
	other.resize(70, 25) // as a minimised window does
	other.typeKeys("\x1b[O")
	s.waitFor("I 20 60\nO 30 100")

	t.Log("the program does not hear of a lost focus while another view has it")
	used.typeKeys("\x1b[I")
	s.waitFor("O 30 100\nI 30 100")
	other.typeKeys("\x1b[O")
	other.typeKeys("\x1b[A")
	s.waitFor("I 30 100\nA 25 70")

	t.Log("a window without the keyboard follows its own pane, but takes the size from no other")
	other.toward <- frame.Aside()
	used.toward <- frame.Aside()
	other.resize(72, 26)
	used.waitForSize(72, 26)
	used.resize(90, 30)
	used.typeKeys("\x1b[O")
	s.waitFor("O 26 72")
}
