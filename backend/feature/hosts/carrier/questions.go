package carrier

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"heed/backend/api"
	"heed/backend/sys/pty"
	"heed/backend/sys/text"
)

const (
	// questionPause of silence ends what a carrier has to say at one time.
	questionPause = 50 * time.Millisecond
	maxQuestion   = 8 << 10
)

// giveTerminal gives the carrier a controlling terminal. ssh asks its questions there, where the host's programs cannot write.
// It gets one in the background too: without it, the ssh for a jump host would try empty passwords. And it ends with that terminal, as in a crash.
func (c *Carrier) giveTerminal(command *exec.Cmd) error {
	master, slave, err := pty.OpenPair()
	if err != nil {
		return err
	}
	context.AfterFunc(c.life, master.Close)
	c.closeAtEnd(slave) // and no sooner, since ssh closes what it inherits, and opens the terminal anew for each question
	const firstExtraFile = 3
	command.ExtraFiles = []*os.File{slave}
	command.SysProcAttr.Setctty, command.SysProcAttr.Ctty = true, firstExtraFile
	go c.passQuestions(master)
	return nil
}

// passQuestions shows the user what the carrier prints on its terminal. An unfinished line is a question, and gets their answer.
func (c *Carrier) passQuestions(terminal *pty.Master) {
	echo := ""
	for {
		printed, isOpen := readUntilPause(terminal)
		if !isOpen {
			return
		}
		printed, echo = strings.TrimPrefix(printed, echo), ""
		plain := strings.TrimSpace(text.PrintableLines(strings.ReplaceAll(printed, "\r", "")))
		if plain == "" {
			continue
		}
		if strings.HasSuffix(strings.TrimRight(printed, "\r"), "\n") {
			c.say(plain)
			continue
		}
		if !c.isAttended() {
			c.end(Fail(api.HostNeedsLogin, "the way to %s needs an answer from you. Log in%s", c.options.Name, quote(c.program, strings.Split(plain, "\n"))))
			return
		}
		question := api.SetupStep{Kind: api.StepSecret, Text: plain}
		if _, echoes := terminal.LineMode(); echoes {
			question.Kind = api.StepAsk
		}
		answer, err := c.Ask(question)
		if err != nil {
			return
		}
		// A second line would answer the next question unseen.
		line, _, _ := strings.Cut(strings.ReplaceAll(answer.Text, "\r", "\n"), "\n")
		terminal.WriteNow([]byte(line + "\n"))
		if question.Kind == api.StepAsk {
			echo = line
		}
	}
}

func readUntilPause(terminal *pty.Master) (printed string, isOpen bool) {
	buffer := make([]byte, pty.ReadBytes)
	length, err := terminal.Read(buffer)
	for more := buffer[:length]; len(more) > 0 && len(printed) < maxQuestion; more = terminal.ReadWaiting(maxQuestion) {
		printed += string(more)
		time.Sleep(questionPause)
	}
	return printed, err == nil
}
