package tmux

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"

	"heed/backend/sys/process"
)

const (
	// patience is far more than a server that runs takes to answer.
	patience = 2 * time.Second
	// maxAnswer holds some hundred screens.
	maxAnswer = 8 << 20
)

// Client is a terminal that is attached to a session. It is part of a memo.
type Client struct {
	PID     int    `json:"pid"`
	Session string `json:"session"`
	// UsedAt is when it last took a key, in seconds since 1970.
	UsedAt int `json:"usedAt"`
	// Prefix is the key that starts tmux's own commands, as in "C-b".
	Prefix string `json:"prefix"`
}

// Pane is a pane as one session has it. A window that sessions share is listed for each. It is part of a memo.
type Pane struct {
	ID      string `json:"id"`
	PID     int    `json:"pid"`
	Session string `json:"session"`
	// Window is as the status line shows it, such as "2:api".
	Window string `json:"window"`
	// IsShown says that the session's clients see the pane, and HasKeys that what they type goes to its program.
	IsShown bool `json:"isShown"`
	HasKeys bool `json:"hasKeys"`
	// Title is the last that a program set, or empty.
	Title string `json:"-"`
	// Activity changes, though not at once, when the pane prints something.
	Activity string `json:"-"`
}

// Screen is what a pane holds, shown or not.
type Screen struct {
	Lines     []string
	CursorRow int
	// Styled is the same text with its colours, which some spinners alone change.
	Styled string
}

// Answer is a server's state at one moment.
type Answer struct {
	Clients []Client
	Panes   []Pane
	// Screens holds those that were asked for, by the pane's id.
	Screens map[string]Screen
}

// An answer is a series of records. Each is its kind and then these fields, every one of them after a separator.
var (
	clientFields = []string{"#{client_pid}", "#{session_id}", "#{client_activity}", "#{prefix}"}
	paneFields   = []string{
		"#{pane_id}", "#{pane_pid}", "#{session_id}", "#{window_index}:#{window_name}",
		"#{?window_active,#{?window_zoomed_flag,#{pane_active},1},0}",
		"#{?window_active,#{?pane_in_mode,0,#{pane_active}},0}",
		"#{?#{==:#{pane_title},#{host}},,#{pane_title}}",
		"#{window_activity} #{history_size} #{cursor_x} #{cursor_y}",
	}
	// The last field of these two is the output of the capture-pane that follows.
	screenFields = []string{"#{pane_id}", "#{cursor_y}", ""}
	styledFields = []string{"#{pane_id}", ""}
)

// Ask reads the server's state, with the screens of some panes. The screens after a pane that has gone are missing.
func (s Server) Ask(paneIDs []string) (Answer, error) {
	// Names, titles and screens may hold any text, but not one that nobody can foresee.
	separator := rand.Text()
	format := func(kind string, fields []string) string {
		return separator + kind + separator + strings.Join(fields, separator)
	}
	args := []string{
		"-u", "-S", s.Socket,
		"list-clients", "-F", format("client", clientFields), ";",
		"list-panes", "-a", "-F", format("pane", paneFields),
	}
	for _, id := range paneIDs {
		args = append(args,
			";", "display-message", "-p", "-t", id, format("screen", screenFields), ";", "capture-pane", "-p", "-t", id,
			";", "display-message", "-p", "-t", id, format("styled", styledFields), ";", "capture-pane", "-p", "-e", "-t", id)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	output := process.CappedOutput{Limit: maxAnswer}
	command := process.Detached(ctx, s.Program, args...)
	// The client hands its output to the server, so one that hangs keeps the pipe open.
	command.Env, command.Stdout, command.WaitDelay = []string{}, &output, patience
	err := command.Run()
	answer := parse(output.String(), separator)
	if len(answer.Panes) == 0 || ctx.Err() != nil {
		return Answer{}, fmt.Errorf("tmux listed no panes at %s: %v", s.Socket, err) //nolint:errorlint // err may be nil
	}
	return answer, nil
}

func parse(output, separator string) Answer {
	answer := Answer{Screens: map[string]Screen{}}
	sizes := map[string]int{"client": len(clientFields), "pane": len(paneFields), "screen": len(screenFields), "styled": len(styledFields)}
	words := strings.Split(output, separator)[1:]
	for len(words) > 0 && sizes[words[0]] > 0 && len(words) > sizes[words[0]] {
		kind, fields := words[0], words[1:1+sizes[words[0]]]
		words = words[1+len(fields):]
		fields[len(fields)-1] = strings.TrimSuffix(fields[len(fields)-1], "\n")
		answer.add(kind, fields)
	}
	return answer
}

func (a *Answer) add(kind string, fields []string) {
	number := func(at int) int {
		n, _ := strconv.Atoi(fields[at])
		return max(n, 0)
	}
	switch kind {
	case "client":
		a.Clients = append(a.Clients, Client{PID: number(0), Session: fields[1], UsedAt: number(2), Prefix: fields[3]})
	case "pane":
		a.Panes = append(a.Panes, Pane{
			ID: fields[0], PID: number(1), Session: fields[2], Window: fields[3],
			IsShown: fields[4] == "1", HasKeys: fields[5] == "1", Title: fields[6], Activity: fields[7],
		})
	case "screen":
		lines := strings.Split(strings.TrimPrefix(fields[2], "\n"), "\n")
		a.Screens[fields[0]] = Screen{Lines: lines, CursorRow: min(number(1), len(lines)-1)}
	case "styled":
		if screen, isRead := a.Screens[fields[0]]; isRead {
			screen.Styled = fields[1]
			a.Screens[fields[0]] = screen
		}
	}
}

// PrefixKey returns what a terminal sends for the client's prefix, or "" for a key that is neither plain, Ctrl nor Alt with one letter.
func (c Client) PrefixKey() string {
	const controlBits = 0x1f
	modifier, key, _ := strings.Cut(c.Prefix, "-")
	switch {
	case len(c.Prefix) == 1:
		return c.Prefix
	case c.Prefix == "C-Space":
		return "\x00"
	case modifier == "C" && len(key) == 1:
		return string(rune(key[0] & controlBits))
	case modifier == "M" && len(key) == 1:
		return "\x1b" + key
	}
	return ""
}
