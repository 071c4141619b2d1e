package messages

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"heed/backend/api"
	"heed/backend/terminal/input"
	"heed/backend/testkit"
)

// killAt parks two messages, and has the service die at a step of the first one's way. It reports whether there is such a step.
func (r *rig) killAt(step int) (first, second api.Message, died bool) {
	r.report(api.StateWorking, api.OutcomeNone, "")
	first, second = r.send("first"), r.send("second")
	var isAccepted atomic.Bool
	r.do(func() {
		r.stepsLeft = step
		r.onPublish = func(m api.Message) { isAccepted.CompareAndSwap(false, m.Receipt == api.ReceiptAccepted) }
	})
	r.report(api.StateIdle, api.OutcomeFinished, "earlier")
	testkit.Eventually(r.t, "the service dies or the turn begins", func() bool {
		return isAccepted.Load() || locked(r, func() bool { return r.isDead })
	})
	r.do(func() {
		died = r.isDead
		r.stepsLeft = 0
	})
	return first, second, died
}

// atEveryStep runs check after a kill at each step, all at once since they mostly wait.
func atEveryStep(t *testing.T, check func(r *rig, first, second api.Message)) {
	t.Helper()
	t.Parallel()
	const steps = 40
	var kills atomic.Int32
	var cases sync.WaitGroup
	for step := 1; step <= steps; step++ {
		cases.Go(func() {
			t.Run(fmt.Sprint(step), func(t *testing.T) {
				r := newRig(t)
				if first, second, died := r.killAt(step); died {
					kills.Add(1)
					check(r, first, second)
				}
			})
		})
	}
	cases.Wait()
	if n := kills.Load(); n < 10 || n == steps {
		t.Errorf("%d of %d steps lay on a message's way", n, steps)
	}
}

func TestACrashAtAnyStepSubmitsAMessageOnceOrSaysWhyNot(t *testing.T) {
	var doubts atomic.Int32
	atEveryStep(t, func(r *rig, first, second api.Message) {
		r.start()
		r.draw("\x1b[m") // the redraw
		testkit.Eventually(r.t, "the receipt is settled", func() bool {
			first = r.get(first)
			return first.Receipt == api.ReceiptAccepted || first.Receipt == api.ReceiptFailed
		})
		if first.Receipt == api.ReceiptAccepted {
			r.finish("the answer")
			r.awaitPrompts("first", "second")
			if first = r.get(first); first.Reply != "the answer" {
				r.t.Errorf("the result is %+v", first)
			}
			return
		}
		if !strings.Contains(first.Reason, "prompt box") || slices.Contains(r.submitted(), "first") {
			r.t.Fatalf("it failed with %q, and the agent got %q", first.Reason, r.submitted())
		}
		if first.Reason == inDoubt && doubts.Add(1) > 1 {
			r.t.Error("only the step between the note of the Enter and the Enter itself can leave a doubt")
		}
		if locked(r, func() string { return r.box }) == "" {
			r.awaitPrompts("second")
			return
		}
		r.await(second, api.ReceiptParked, "draft")
		if box := locked(r, func() string { return r.box }); box != "first" {
			r.t.Errorf("the prompt box holds %q", box)
		}
	})
}

func TestAPowerCutAtAnyStepNeverTypesAMessageAgain(t *testing.T) {
	atEveryStep(t, func(r *rig, first, _ api.Message) {
		wasTyped := locked(r, func() bool { return r.box != "" || len(r.prompts) > 0 })
		before := r.submitted()
		r.reboot()
		if r.get(first).Reason == inDoubt {
			r.awaitPrompts(append(before, "second")...)
			return
		}
		if wasTyped {
			r.t.Fatalf("a message that was typed is %+v", r.get(first))
		}
		r.awaitPrompts("first")
	})
}

// afterEither runs a test for a planned restart, and for a crash.
func afterEither(t *testing.T, test func(r *rig, replace func())) {
	t.Helper()
	t.Parallel()
	for name, replace := range map[string]func(*rig){"restart": (*rig).restart, "crash": (*rig).crash} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			test(r, func() { replace(r) })
		})
	}
}

func TestReceiptsHoldsAndOrderAreAsTheyWere(t *testing.T) {
	afterEither(t, func(r *rig, replace func()) {
		answered := r.send("answered")
		r.finish("the answer")
		failed := r.send("failed")
		r.await(failed, api.ReceiptAccepted, "")
		testkit.Must(r.t, r.service().Cancel(r.send("cancelled").ID))
		held := r.send("held")
		r.report(api.StateIdle, api.OutcomeFailed, "")
		r.await(held, api.ReceiptParked, afterFailure)
		r.report(api.StateBlocked, api.OutcomeNone, "")
		r.await(r.send("ahead"), api.ReceiptParked, "waiting for an answer")

		before := r.service().List(rigID)
		replace()
		if after := r.service().List(rigID); fmt.Sprint(withoutClock(after)) != fmt.Sprint(withoutClock(before)) {
			r.t.Fatalf("the list was\n%+v, and is\n%+v", before, after)
		}
		if reply := r.get(answered).Reply; reply != "the answer" {
			r.t.Errorf("the reply is %q", reply)
		}
		r.draw("\n\n> ")
		r.report(api.StateIdle, api.OutcomeNone, "")
		r.awaitPrompts("answered", "failed", "ahead")
	})
}

func withoutClock(list []api.Message) []api.Message {
	for at := range list {
		list[at].SentAt = list[at].SentAt.UTC().Round(0)
	}
	return list
}

func TestLoopLimitsAndTheLearntPromptBoxAreAsTheyWere(t *testing.T) {
	afterEither(t, func(r *rig, replace func()) {
		send := func() error {
			_, err := r.service().Send(r.t.Context(), rigID, Sender{Agent: true}, api.NewMessage{Text: "again"})
			return err
		}
		learnt := r.service().inbox(rigID).draft.empty
		testkit.Must(r.t, send())
		r.await(r.service().List(rigID)[0], api.ReceiptAccepted, "")
		for range MaxPerMinute - 1 {
			testkit.Must(r.t, send())
		}
		replace()
		if err := send(); err == nil || !strings.Contains(err.Error(), "a minute") {
			r.t.Errorf("one too many gave %v", err)
		}
		in := r.service().inbox(rigID)
		in.locked(func() {
			if in.hops() != 1 || learnt == nil || !reflect.DeepEqual(in.draft.empty, learnt) {
				r.t.Errorf("the chain has %d hops, and the box is %v where it was %v", in.hops(), in.draft.empty, learnt)
			}
		})
	})
}

func TestADraftIsRespectedThoughACrashLostItsEcho(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.service().Input(rigID, input.Classify([]byte("x")))
	r.crash()
	message := r.send("hello")
	r.await(message, api.ReceiptParked, awaitsRedraw)
	r.draw("x")
	r.await(message, api.ReceiptParked, holdsDraft)
	r.draw("\x1b[G\x1b[K> ")
	r.awaitPrompts("hello")
}

func TestAMessageThatIsBeingEditedWaitsForItsEditor(t *testing.T) {
	afterEither(t, func(r *rig, replace func()) {
		r.report(api.StateWorking, api.OutcomeNone, "")
		message := r.send("hello")
		r.service().SetEditing(message.ID, true)
		replace()
		r.finish("")
		r.await(message, api.ReceiptParked, beingEdited)
		r.service().SetEditing(message.ID, false)
		r.awaitPrompts("hello")
	})
}

// pasteSlowly returns once a message is in the box of an agent that takes no Enter for a while.
func (r *rig) pasteSlowly(text string) (receipt <-chan api.Message) {
	r.do(func() { r.status.Agent.TakesEnterAtOnce = false })
	sent := make(chan api.Message, 1)
	go func() { sent <- r.send(text) }()
	testkit.Eventually(r.t, "the text is pasted", func() bool { return locked(r, func() bool { return r.box == text }) })
	return sent
}

func TestStopFinishesADeliveryAndBeginsNoOther(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	sent := r.pasteSlowly("first")
	r.service().Stop()
	if first := <-sent; first.Receipt != api.ReceiptParked || !slices.Equal(r.submitted(), []string{"first"}) {
		t.Fatalf("the sender was told %+v, and the agent got %q", first, r.submitted())
	}
	r.finish("the answer")
	began := time.Now()
	second := r.send("second")
	r.report(api.StateWorking, api.OutcomeNone, "") // a later turn, which is not the first message's
	if second.Receipt != api.ReceiptParked || time.Since(began) >= receiptPatience {
		t.Fatalf("after %v, the next sender was told %+v", time.Since(began), second)
	}
	r.restart()
	r.finish("another answer")
	r.awaitPrompts("first", "second")
	if first := r.get(r.service().List(rigID)[0]); first.Reply != "the answer" {
		t.Errorf("the result is %+v", first)
	}
}

func TestStopDoesNotWaitForAnAgentThatTookUpOtherWork(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	sent := r.pasteSlowly("hello")
	r.report(api.StateWorking, api.OutcomeNone, "")
	r.await(<-sent, api.ReceiptParked, "working")
	began := time.Now()
	r.restart()
	if took := time.Since(began); took >= stopPatience {
		t.Errorf("the restart took %v", took)
	}
	r.report(api.StateIdle, api.OutcomeFinished, "")
	r.awaitPrompts("hello")
}

func TestAPasteThatEndsWithItsAgentStaysParked(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	sent := r.pasteSlowly("hello")
	r.report(api.StateWorking, api.OutcomeNone, "")
	<-sent
	r.service().End()
	r.reboot()
	r.awaitPrompts("hello")
}

func TestADoubtOutlastsRebootsUntilItIsDismissed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	sent := r.pasteSlowly("hello")
	r.report(api.StateWorking, api.OutcomeNone, "")
	message := <-sent
	r.service().Stop()
	for _, replace := range []func(){r.reboot, r.restart, r.reboot} {
		replace()
		r.await(message, api.ReceiptFailed, inDoubt)
	}
	testkit.Must(t, r.service().Dismiss(message.ID))
	r.reboot()
	if list := r.service().List(rigID); len(list) > 0 {
		t.Errorf("the list is %+v", list)
	}
}

func TestNothingIsTypedOrAcknowledgedThatTheDiskCannotNote(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.report(api.StateWorking, api.OutcomeNone, "")
	message := r.send("hello")
	// Even root can make no longer name in a folder where this message's path only just fits.
	length := unix.PathMax - len("/"+message.ID+parkedSuffix+"\x00")
	deep := t.TempDir()
	for length-len(deep) > 200 {
		deep = filepath.Join(deep, strings.Repeat("d", 100))
	}
	testkit.Must(t, os.MkdirAll(deep, 0o700))
	roomy, cramped := r.folder, filepath.Join(deep, strings.Repeat("d", length-len(deep)-1))
	testkit.Must(t, os.Rename(roomy, cramped))
	r.folder = cramped
	r.restart()

	r.finish("")
	r.await(message, api.ReceiptParked, "the disk cannot note")
	_, sendErr := r.service().Send(t.Context(), rigID, Sender{}, api.NewMessage{Text: "more"})
	if box := locked(r, func() string { return r.box }); sendErr == nil || box != "" {
		t.Errorf("sending gave %v, and the prompt box holds %q", sendErr, box)
	}
	r.service().Stop()
	testkit.Must(t, os.Rename(cramped, roomy))
	r.folder = roomy
	r.restart()
	r.awaitPrompts("hello")
}

func TestReceiptsInTheHolderStayWithinTheirBudget(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	reply := strings.Repeat("words ", receiptBudget/6/3)
	var sent []api.Message
	for range 5 {
		sent = append(sent, r.send("hello"))
		r.finish(reply)
		_, err := r.service().Await(t.Context(), sent[len(sent)-1].ID)
		testkit.Must(t, err)
	}
	r.restart()
	size := 0
	r.do(func() {
		for _, value := range r.memos {
			size += len(value)
		}
	})
	if size > receiptBudget || r.get(sent[4]).Reply != reply || r.get(sent[3]).Reply != reply {
		t.Errorf("the memos take %d bytes, or lack the latest replies", size)
	}
	r.service().Closed(rigID)
	testkit.Eventually(t, "a closed terminal leaves no memo", func() bool { return locked(r, func() int { return len(r.memos) }) == 0 })
}

func TestAPanicCostsOneMessageAndLeavesNoLockHeld(t *testing.T) {
	t.Parallel()
	for _, receipt := range []api.Receipt{api.ReceiptDelivered, api.ReceiptAccepted} {
		r := newRig(t)
		r.report(api.StateWorking, api.OutcomeNone, "")
		first := r.send("first")
		r.send("second")
		r.do(func() {
			r.onPublish = func(m api.Message) {
				if m.ID == first.ID && m.Receipt == receipt {
					panic("a bug")
				}
			}
		})
		r.finish("")
		r.await(first, api.ReceiptFailed, "Look at")
		if problems := locked(r, func() string { return fmt.Sprint(r.problems) }); !strings.Contains(problems, "a bug in messages") {
			t.Errorf("the problems are %s", problems)
		}
		if receipt == api.ReceiptDelivered {
			testkit.Must(t, r.terminal.Write(input.FromUser, []byte("\r")))
		}
		r.finish("")
		r.awaitPrompts("first", "second")
	}
}
