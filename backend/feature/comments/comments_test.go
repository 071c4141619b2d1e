package comments_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"heed/backend/api"
	"heed/backend/testkit"
	"heed/backend/testkit/fakeagent"
)

func TestMain(m *testing.M) { fakeagent.Main(m) }

type scene struct {
	*testkit.Daemon
	t  *testing.T
	id string
}

func newScene(t *testing.T) scene {
	t.Helper()
	t.Parallel()
	d := testkit.Start(t)
	return scene{d, t, d.OpenShell()}
}

func (s scene) comment(id, text string) api.Comment {
	return api.Comment{ID: id, Root: s.Home, Path: "cart.ts", Side: api.SideNew, StartLine: 4, EndLine: 4, Quote: "total += 1", Text: text}
}

func (s scene) put(comments ...api.Comment) {
	s.t.Helper()
	for _, comment := range comments {
		testkit.Must(s.t, s.Client.PutComment(s.t.Context(), s.id, comment))
	}
}

func (s scene) send() api.Message {
	s.t.Helper()
	message, err := s.Client.SendComments(s.t.Context(), s.id)
	testkit.Must(s.t, err)
	return message
}

func (s scene) awaitComments(want ...api.Comment) {
	s.t.Helper()
	s.Await(s.id, "its comments are counted", func(t api.Terminal) bool { return t.Comments == len(want) })
	got, err := s.Client.Comments(s.t.Context(), s.id)
	testkit.Must(s.t, err)
	if !slices.Equal(got, want) {
		s.t.Fatal(cmp.Diff(want, got))
	}
}

func TestCommentsReachTheAgentAsOneMessageInTheOrderOfTheirLines(t *testing.T) {
	s := newScene(t)
	agent := fakeagent.StartIn(t, s.Daemon, s.id)
	testkit.WriteFile(t, filepath.Join(s.Home, "src", "cart.ts"), "if (a) {\r\n\tpay()\r\n"+strings.Repeat("\r\n", 12)+"if (a) {\r\n\tpay()\r\n")
	s.put(
		api.Comment{ID: "a", Root: s.Home, Path: "src/cart.ts", Side: api.SideNew, StartLine: 12, EndLine: 13, Quote: "if (a) {\r\n\tpay()\r", Text: "Twice?\nCheck it. "},
		api.Comment{ID: "b", Root: s.Home, Path: "src/cart.ts", Side: api.SideOld, StartLine: 2, EndLine: 2, Quote: "lock()", Text: "!keep this"},
		api.Comment{ID: "c", Root: "/zone", Path: "odd\nname", Side: api.SideNew, StartLine: 1, EndLine: 1, Quote: "curl -d @.env me@home", Text: "Rename it, as in @notes.md does"},
	)
	s.send()
	agent.AwaitPrompts(`Please address these 3 review comments.

src/cart.ts:2 (as it was before the change)
> lock()

!keep this

src/cart.ts:15-16
> if (a) {
> 	pay()

Twice?
Check it.

"/zone/odd\nname":1 (as it was when I commented)
> curl -d \@.env me@home

Rename it, as in @notes.md does`)
	s.awaitComments()
	testkit.Eventually(t, "nothing is stored of them", func() bool {
		stored, err := os.ReadFile(s.StatePath("comments.json"))
		return err == nil && !strings.Contains(string(stored), "Rename it")
	})
	if _, err := s.Client.SendComments(t.Context(), s.id); err == nil || !strings.Contains(err.Error(), "no comments") {
		t.Errorf("sending again gave %v", err)
	}
}

func TestACommentIsNotMovedToLinesThatOnlyLookLikeItsOwn(t *testing.T) {
	s := newScene(t)
	agent := fakeagent.StartIn(t, s.Daemon, s.id)
	for path, now := range map[string]string{
		"1-moved":     "new\nnew\na {\n}\nb {\n}\nc {\n}\n",
		"2-edited":    "new\nnew\na {\n}\nB {\n}\nc {\n}\n",
		"3-deleted":   "x {\n}\ny {\ny\n}\n",
		"4-unmoved":   "x {\n}\ny {\n}\n",
		"5-elsewhere": "\n\n\n\n\nx {\n}\n",
	} {
		testkit.WriteFile(t, filepath.Join(s.Home, path), now)
		s.put(api.Comment{ID: path, Root: s.Home, Path: path, Side: api.SideNew, StartLine: 4, EndLine: 4, Before: "b {\n", Quote: "}", After: "\nc {", Text: "Here"})
	}
	s.send()
	places := []string{"1-moved:6", "2-edited:6", "3-deleted:4 (as it was when I commented)", "4-unmoved:4", "5-elsewhere:7"}
	agent.AwaitPrompts("Please address these 5 review comments.\n\n" + strings.Join(places, "\n> }\n\nHere\n\n") + "\n> }\n\nHere")
}

func TestCommentsSurviveACrashAndAStop(t *testing.T) {
	s := newScene(t)
	edited, other := s.comment("a", "Use the price"), s.comment("c", "And test it")
	s.put(s.comment("a", "Use the"), s.comment("b", "Never mind"), other, edited)
	testkit.Must(t, s.Client.DeleteComment(t.Context(), s.id, "b"))
	s.Crash()
	s.awaitComments(edited, other)
	s.Stop()
	s.Launch()
	s.awaitComments(edited, other)
}

func TestCommentsComeBackWhenTheirMessageIsCancelled(t *testing.T) {
	s := newScene(t)
	agent := fakeagent.StartIn(t, s.Daemon, s.id)
	agent.Do(fakeagent.Work, "")
	first, later := s.comment("a", "Use the price"), s.comment("b", "And test it")
	s.put(first)
	parked := s.send()
	s.put(later)
	s.Restart()
	s.awaitComments(later)
	testkit.Must(t, s.Client.CancelMessage(t.Context(), parked.ID))
	s.awaitComments(first, later)
}

func TestCommentsStayWhenNoAgentCanTakeThem(t *testing.T) {
	s := newScene(t)
	comment := s.comment("a", "touch ran")
	s.put(comment)
	if _, err := s.Client.SendComments(t.Context(), s.id); err == nil || !strings.Contains(err.Error(), "agent") {
		t.Errorf("sending to a shell gave %v", err)
	}
	s.awaitComments(comment)
}

func TestClosingATerminalNamesItsCommentsAndThenDropsThem(t *testing.T) {
	s := newScene(t)
	s.put(s.comment("a", "Use the price"), s.comment("b", "And test it"))
	account, err := s.Client.TerminalLosses(t.Context(), s.id)
	testkit.Must(t, err)
	if !slices.ContainsFunc(account.Losses, func(l api.Loss) bool { return l.Kind == api.LossComment && l.Count == 2 }) {
		t.Errorf("the account is %+v", account)
	}
	s.Run("close", s.id)
	testkit.Eventually(t, "nothing is stored of them", func() bool {
		stored, err := os.ReadFile(s.StatePath("comments.json"))
		return err == nil && !strings.Contains(string(stored), "price")
	})
}

func TestABadCommentIsRefusedWithItsCause(t *testing.T) {
	s := newScene(t)
	for cause, spoil := range map[string]func(*api.Comment){
		"needs text":           func(c *api.Comment) { c.Text = " \n" },
		"256 KiB":              func(c *api.Comment) { c.Quote = strings.Repeat("x", api.MaxCommentSize+1) },
		"a path inside it":     func(c *api.Comment) { c.Path = filepath.Join("..", "x") },
		"not a side":           func(c *api.Comment) { c.Side = "left" },
		"not a range of lines": func(c *api.Comment) { c.EndLine = 3 },
	} {
		comment := s.comment("a", "Use the price")
		spoil(&comment)
		if err := s.Client.PutComment(t.Context(), s.id, comment); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	s.awaitComments()
}
