// Package scope asks systemd's user manager for a scope, a control group with a name, for the holder and for each
// terminal. Closing the app that started Heed, or an out-of-memory kill in one terminal, then takes nothing else.
//
// It is all done in the background, and a failure is only logged. The package knows processes by their ids, and
// nothing of what runs in them. Where there are no control groups, as on macOS, it does nothing.
package scope

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"heed/backend/sys/guard"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/process"
)

const (
	holderPrefix, terminalPrefix = "heed-holder-", "heed-terminal-"
	// movePatience is how long the manager may take to carry out a move that it has agreed to.
	movePatience = 2 * time.Second
	movePoll     = 2 * time.Millisecond
	// gatherRounds bounds the chase of children that fork faster than they are moved.
	gatherRounds = 5
)

// Mover is safe for concurrent use. It has a goroutine and a connection only while there is something to move.
type Mover struct {
	life      context.Context
	guard     *guard.Guard
	address   string
	holderPID int
	// isMainProcess is set if systemd says that it started the holder itself.
	isMainProcess bool
	logFailure    sync.Once

	mu               sync.Mutex
	waiting          []scope
	isDue, isWorking bool
}

// scope is one to be made, for a process and all that it has started.
type scope struct {
	name, description string
	root              int
}

// Start moves the holder, and with it this process, its daemon. It uses only the bus that environ names.
func Start(life context.Context, environ []string, holderPID int, report func(problem string, cause error)) *Mover {
	m := &Mover{
		life: life, guard: guard.New("the making of systemd scopes", report), holderPID: holderPID,
		address:       loginenv.Get(environ, "DBUS_SESSION_BUS_ADDRESS"),
		isMainProcess: loginenv.Get(environ, "SYSTEMD_EXEC_PID") == strconv.Itoa(holderPID),
	}
	if birthplace() == "" {
		m.address = ""
	}
	m.add()
	return m
}

// Place moves a terminal's first process, unless it has been moved before. It never waits.
func (m *Mover) Place(terminalID string, pid int) {
	m.add(scope{name: fmt.Sprintf("%s%s-%d.scope", terminalPrefix, terminalID, pid), description: "Heed terminal " + terminalID, root: pid})
}

func (m *Mover) add(terminals ...scope) {
	if m.address == "" {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting = append(m.waiting, terminals...)
	m.isDue = true
	if !m.isWorking {
		m.isWorking = true
		go m.work()
	}
}

func (m *Mover) work() {
	for terminals, isDue := m.take(); isDue; terminals, isDue = m.take() {
		m.guard.Run(func() {
			if err := m.move(terminals); err != nil && m.life.Err() == nil {
				m.logFailure.Do(func() { log.Printf("cannot make a systemd scope: %v", err) })
			}
		})
	}
}

// take notes that the goroutine has ended, if nothing is due.
func (m *Mover) take() (terminals []scope, isDue bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	terminals, isDue = m.waiting, m.isDue
	m.waiting, m.isDue = nil, false
	m.isWorking = isDue
	return terminals, isDue
}

// move does whatever is still to be done for the holder, and then for some terminals.
func (m *Mover) move(terminals []scope) error {
	home := placeOf(m.holderPID)
	if home.isSystemService() {
		return nil // the user's manager ends at logout, and would take the terminals along
	}
	holder := scope{name: fmt.Sprintf("%s%d.scope", holderPrefix, m.holderPID), description: "Heed", root: m.holderPID}
	movesHolder := home.unit() != holder.name && !m.isMainProcess && !home.isWorthKeeping()
	// A daemon stays behind if the holder started it just before the holder's own move.
	movesDaemon := home.unit() == holder.name && placeOf(os.Getpid()) != home
	terminals = slices.DeleteFunc(terminals, func(s scope) bool { return !isUnmoved(s.root) })
	if !movesHolder && !movesDaemon && len(terminals) == 0 {
		return nil
	}

	manager, err := connect(m.life, m.address)
	if err != nil {
		return err
	}
	defer manager.close()
	settings := unitSettings{slice: home.slice()}
	switch {
	case movesDaemon:
		err = manager.attach(holder.name, os.Getpid())
	case movesHolder:
		if err = manager.start(holder, settings, os.Getpid()); err == nil {
			settings.outlives = holder.name
		}
	}
	if settings.outlives == "" && home.isUnderUserManager() {
		settings.outlives = home.unit()
	}
	var started []scope
	for _, terminal := range terminals {
		if refusal := manager.start(terminal, settings); refusal == nil {
			started = append(started, terminal)
		} else if isUnmoved(terminal.root) { // and not just over already
			err = refusal
		}
	}
	deadline := time.Now().Add(movePatience)
	for _, terminal := range started {
		terminal.gather(manager, deadline)
	}
	return err
}

// gather fetches the children that a terminal's first process had started before it was moved.
func (s scope) gather(manager *manager, deadline time.Time) {
	for isUnmoved(s.root) {
		if time.Now().After(deadline) {
			return
		}
		time.Sleep(movePoll)
	}
	for range gatherRounds {
		left := slices.DeleteFunc(process.Descendants(s.root), func(child process.Info) bool { return !isUnmoved(child.PID) })
		if len(left) == 0 {
			return
		}
		for _, child := range left {
			_ = manager.attach(s.name, child.PID) // one at a time, since one that has just ended fails the call
		}
	}
}

// isUnmoved reports a process that is where the holder started it. One that has put itself elsewhere stays there.
func isUnmoved(pid int) bool {
	at := placeOf(pid)
	return at != "" && (at == placeIn(birthplace()) || at == placeOf(os.Getpid()))
}
