package resume

import (
	"errors"
	"fmt"
	"time"

	"heed/backend/api/apierr"
	"heed/backend/session/invocation"
	"heed/backend/session/prompt"
	"heed/backend/session/typing"
)

const (
	// failureWindow is how soon after a resume the agent's end means that the resume failed.
	failureWindow = 30 * time.Second
	failurePoll   = 100 * time.Millisecond
	// echoTime is how long an inner shell may still show the prompt at which a line was typed.
	echoTime = 2 * time.Second
	// answerTimeout is how long a request to resume waits to hear that the line was typed.
	answerTimeout = 3 * time.Second
)

// NothingToResume is the refusal for a terminal with this title that offers no conversation.
func NothingToResume(title string) error {
	return apierr.Conflict("%q has no conversation to resume", title)
}

// Resume has the shell run the offered conversation's line. One in doubt is only put at the
// prompt, or with onlyIfSure, refused. Failed hears of what goes wrong after Resume has returned.
func (o *Offers) Resume(onlyIfSure bool, failed func(error)) error {
	r := &resumption{Offers: o, conversations: &o.state.conversations, onlyIfSure: onlyIfSure}
	var err error
	o.lock.Update(func() { err = r.begin() })
	if r.request == nil {
		return err
	}
	typed := make(chan error, 1)
	go func() {
		line, err := r.typer.Type(r.request)
		wasEntered := err == nil && !line.Hold
		if !wasEntered {
			o.lock.Update(func() { err = r.giveUp(err) })
		}
		typed <- err
		if wasEntered && r.watchForEarlyEnd() {
			failed(fmt.Errorf("could not resume %s: %s ended at once, and the terminal shows why", r.subject, line.Text))
		}
	}()
	select {
	case err := <-typed:
		return err
	case <-time.After(answerTimeout):
		go func() {
			if err := <-typed; err != nil {
				failed(err)
			}
		}()
		return nil
	}
}

// resumption is one try at taking up an offered conversation. All its methods but watchForEarlyEnd need the entry's lock.
type resumption struct {
	*Offers

	conversations *conversations
	onlyIfSure    bool
	// taken is the offer as it stood, to be put back after a failure.
	taken conversationOffer
	// request is nil if there is nothing to type.
	request *typing.Request
	// subject names the agent and its terminal in messages.
	subject string
}

// begin asks for the line to be typed, unless it is already clear that this cannot succeed.
func (r *resumption) begin() error {
	if r.onlyIfSure && r.isAnotherUnderWay() {
		return nil // both autoResume and `heed daemon restart` may ask
	}
	published := r.state.terminal.Published
	if r.conversations.offer.conversation == nil {
		return NothingToResume(published.Title)
	}
	r.taken = r.conversations.offer
	r.subject = fmt.Sprintf("%s in %q", r.taken.conversation.provider().Name, published.Title)
	if _, err := r.conversations.lineToType(r.onlyIfSure); err != nil {
		return r.explain(err)
	}
	if wrapper := r.conversations.offeredWrapper(); wrapper != nil {
		return r.beginBehind(wrapper)
	}
	if err := r.refusal(); err != nil {
		return r.explain(err)
	}
	r.request = r.state.slot.Begin(r.prepare)
	return nil
}

func (r *resumption) beginBehind(wrapper *invocation.Wrapper) error {
	if r.state.slot.IsWaiting() {
		return r.explain(typing.ErrNoPrompt)
	}
	if err := r.state.slot.InnerRefusal(r.typer.IsCanonical()); err != nil {
		return r.explain(err)
	}
	r.request = r.state.slot.BeginInner(wrapper, r.prepare)
	return nil
}

func (r *resumption) isAnotherUnderWay() bool {
	awaitsPrompt := r.state.slot.IsWaiting() && !r.state.commands.isWaiting()
	awaitsAgent := r.conversations.resuming != nil
	run := r.conversations.inFront()
	isBack := run != nil && run.resumed != nil
	return awaitsPrompt || awaitsAgent || isBack
}

// prepare chooses the line once the shell is at its prompt. A line on hold leaves the offer standing.
func (r *resumption) prepare() (typing.Line, error) {
	if r.conversations.offer.conversation != r.taken.conversation {
		return typing.Line{}, typing.ErrWithdrawn
	}
	line, err := r.conversations.lineToType(r.onlyIfSure)
	if err == nil && !line.Hold {
		r.conversations.resuming = r.taken.conversation
		r.conversations.propose(nil)
	}
	return line, err
}

// giveUp ends a try whose line was not entered, and returns what to tell the user. Cause is nil for a line on hold.
func (r *resumption) giveUp(cause error) error {
	r.state.slot.Drop(r.request)
	if cause == nil || errors.Is(cause, typing.ErrWithdrawn) {
		return nil
	}
	if r.conversations.resuming == r.taken.conversation {
		r.putOfferBack()
	}
	return r.explain(cause)
}

func (r *resumption) putOfferBack() {
	r.conversations.resuming = nil
	r.conversations.offer = r.taken
}

func (r *resumption) explain(cause error) error {
	line := ""
	if offer := r.state.terminal.Published.Resume; offer != nil {
		line = ": " + offer.Command
	}
	return apierr.Conflict("could not resume %s, because %w%s", r.subject, cause, line)
}

func (r *resumption) hasLineEnded() bool {
	return !r.state.slot.Holds(r.request) && !r.state.terminal.Status.Running
}

// watchForEarlyEnd watches the line that was entered, until the user takes over. If it ends, the offer is put back.
func (r *resumption) watchForEarlyEnd() (ended bool) {
	terminal := r.state.terminal
	var typedAt time.Time
	r.lock.Read(func() { typedAt = terminal.LastKey })
	for start := time.Now(); time.Since(start) < failureWindow; time.Sleep(failurePoll) {
		if time.Since(start) > echoTime { // a line that fails at once changes nothing in the status
			r.typer.LookForInnerPrompt(func(step prompt.Step) { r.state.FollowShell(step, r.typer.Terminal.ForegroundGroup) })
		}
		var isOver bool
		r.lock.Read(func() {
			isOver = !terminal.IsOpen || !terminal.LastKey.Equal(typedAt)
			ended = r.hasLineEnded()
		})
		if isOver {
			return false
		}
		if ended {
			r.lock.Update(func() { ended = r.undoIfEnded() })
		}
		if ended {
			return true
		}
	}
	return false
}

// undoIfEnded leaves in place an offer that the agent's crash has made.
func (r *resumption) undoIfEnded() (ended bool) {
	if !r.hasLineEnded() {
		return false
	}
	if r.conversations.offer.conversation == nil {
		r.conversations.run = nil
		r.putOfferBack()
	}
	return true
}
