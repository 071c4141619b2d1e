package daemon

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"runtime/debug"
	"time"

	"heed/backend/api"
	"heed/backend/daemon/config"
	"heed/backend/feature/autoresume"
	"heed/backend/feature/autotitle"
	"heed/backend/feature/comments"
	"heed/backend/feature/dashboard"
	"heed/backend/feature/doctor"
	"heed/backend/feature/editor"
	"heed/backend/feature/history"
	"heed/backend/feature/hooksync"
	"heed/backend/feature/hosts"
	"heed/backend/feature/hosts/forward"
	"heed/backend/feature/messages"
	"heed/backend/feature/notify"
	"heed/backend/feature/ports"
	"heed/backend/feature/review"
	"heed/backend/feature/standby"
	"heed/backend/feature/workspace"
	"heed/backend/feature/workspace/worktree"
	"heed/backend/session/environment"
	"heed/backend/session/feed"
	"heed/backend/session/holder/link"
	"heed/backend/session/holder/wire"
	"heed/backend/session/manager"
	"heed/backend/session/memory"
	"heed/backend/session/persist"
	"heed/backend/session/presence"
	"heed/backend/status/agent"
	"heed/backend/status/hooks"
	"heed/backend/status/monitor"
	"heed/backend/sys/git"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/macos"
	"heed/backend/sys/memo"
	"heed/backend/sys/scope"
	"heed/backend/sys/soon"
)

// startGCPercent makes collections rare during the start, when keys wait and most of what is allocated stays.
const startGCPercent = 400

// parts is all that a running daemon is made of, in the order in which start makes it.
type parts struct {
	holder    *link.Link
	memos     *memo.Store
	config    *config.File
	events    *feed.Feed
	problems  *problems
	hub       *monitor.Hub
	terminals *manager.Manager
	settings  *settingsChecker

	resumer    *autoresume.Service
	hooks      *hooksync.Service
	notifier   *notify.Notifier
	standby    *standby.Service
	messages   *messages.Service
	comments   *comments.Service
	workspaces *workspace.Service
	worktrees  *worktree.Service
	review     *review.Service
	history    *history.Service
	dashboard  *dashboard.Service
	titles     *autotitle.Service
	editor     *editor.Service
	hosts      *hosts.Service
	forwards   *forward.Service
	doctor     doctor.Doctor
	standing   standing

	presence *presence.Presence
	viewed   *viewed
	saver    *persist.Saver
}

// start makes each part from those above it, applies the settings, and brings back what the last daemon left.
// Life ends when the parts are to give up their work, and url is that of its loopback port.
func start(life context.Context, options Options, holder *link.Link, url string) (*parts, error) {
	defer debug.SetGCPercent(debug.SetGCPercent(startGCPercent))
	inState := func(name string) string { return filepath.Join(options.Paths.State, name) }

	// What every feature builds on.
	events := feed.New(hosts.DaemonCapabilities()...)
	problems := &problems{publish: events.Publish}
	configFile, err := config.Open(options.Paths.Config, inState("last-good-settings.json"), problems.set)
	if err != nil {
		return nil, err
	}
	memos := holder.Memos
	cli := linkCLI(options.Paths, holder.Program)
	hub := monitor.NewHub()
	hub.ReportTo(problems.set)
	environments := &environment.Builder{
		CLI:          cli,
		Socket:       options.Paths.Socket,
		ActivityURL:  url + activityPath,
		ScriptFolder: inState("shell"),
		Inherited:    loginenv.Clean(options.Environ),
		Captured:     func(err error) { problems.set("login-environment", err) },
	}
	var desktop map[string]string
	memos.Recall(desktopKey, &desktop)
	environments.SetDesktop(desktop)
	terminals := manager.New(manager.Options{
		Hub: hub, Publish: events.Publish, Report: problems.set, Environment: environments, Programs: holder, Memos: memos,
	})
	settings := newSettingsChecker(configFile, terminals, problems)
	memory.ReleaseAfterOutput(terminals)
	terminals.Subscribe(scopeSubscriber(scope.Start(life, options.Environ, holder.HolderPID, problems.set)))
	repositories := git.New(life, environments.Login)

	// The features. Where one needs another, it gets a function.
	resumer := autoresume.New(terminals, problems.set)

	hookSync := hooksync.New(life, hooksync.Options{
		Installer: hooks.NewManager(inState("hook-receipts.json"), agent.HookAgents()),
		Environ:   environments.Login,
		Publish:   func(list []api.HookStatus) { events.Publish(api.Event{Type: api.EventHooks, Hooks: list}) },
		Report:    problems.set,
		Memos:     memos,
	})
	terminals.Subscribe(manager.Subscriber{Changed: hookSync.TerminalChanged})

	var hostService *hosts.Service
	viewed := newViewed(memos, events)
	notifier := notify.New(notify.Options{
		Environ: environments.Desktop,
		Login:   environments.Login,
		Helper:  []string{cli, "courier"},
		Window:  events.ToWindow,
		OnNotify: func(n api.Notification) {
			if event := (api.Event{Type: api.EventNotify, Notification: &n}); n.Host == "" {
				events.Publish(event)
			} else {
				hostService.Tell(n.Host, event)
			}
		},
		StateFolder:  inState(""),
		IsUnattended: viewed.isOnlyFromAfar,
		HolderPID:    holder.HolderPID,
		Memos:        memos,
		Report:       problems.set,
	})
	terminals.Subscribe(notifySubscriber(notifier))
	terminals.Subscribe(repositorySubscriber())
	ports.Follow(life, terminals, problems.set)

	hostService = hosts.New(hosts.Options{
		File: inState("hosts.json"), Program: holder.Program, URL: url, Environ: environments.LoginOn,
		Local: events, Notifier: notifier, Report: problems.set,
	})

	standbyService := standby.New(memos, problems.set)
	var commentService *comments.Service
	settleComments := soon.New(func() { commentService.Settle() })
	messageService := messages.New(messages.Options{
		Folder: inState("messages"),
		Memos:  memos,
		Publish: func(m api.Message) {
			events.Publish(api.Event{Type: api.EventMessage, Message: &m})
			settleComments.RunIn(0)
		},
		Report: problems.set,
	})
	commentService = comments.New(comments.Options{
		File: inState("comments.json"), Terminals: terminals, Message: messageService.Get, Report: problems.set,
	})
	terminals.Subscribe(standbySubscriber(standbyService, messageService.Busy))
	terminals.Subscribe(messagesSubscriber(messageService, standbyService.Wake))

	registry, err := workspace.Open(workspace.FileIn(options.Paths), func(list []api.Workspace) {
		events.Publish(api.Event{Type: api.EventWorkspaces, Workspaces: list})
	})
	problems.set("load-workspaces", err)
	workspaces := workspace.NewService(registry, terminals, repositories, problems.set)
	worktrees := worktree.New(life, worktree.Options{
		Registry:   registry,
		Workspaces: workspaces,
		Terminals:  terminals,
		Git:        repositories,
		Messages:   messageService.List,
		Settings:   configFile.Settings,
		Report:     problems.set,
	})

	reviewService := review.New(life, review.Options{
		Folder: inState("review"), Terminals: terminals, Git: repositories, BaseOf: registry.BaseOf, Report: problems.set,
	})
	historyService := history.New(history.Options{Folder: inState("history"), Terminals: terminals, Memos: memos, Report: problems.set})

	dashboardService := dashboard.New(terminals, repositories.Branch, memos)
	titles := autotitle.NewService(terminals, memos, problems.set)
	editorService := editor.New(terminals, configFile.Settings)
	standing := newStanding(life, macos.OwnProgram(), memos, problems.set)
	checks := doctor.Doctor{
		Terminals:     terminals,
		Settings:      configFile.Settings,
		Hooks:         hookSync.Statuses,
		Editor:        editorService.Check,
		Notifications: notifier.Test,
		Hosts:         hostService,
		Problems: func() []api.Problem {
			standing.check()
			return settings.problemsAfterCheck()
		},
	}

	userPresence := presence.New(presence.Listeners{
		Visible: standbyService.SetVisible,
		Focused: func(terminalID string, focused bool) {
			if entry := terminals.ByID(terminalID); entry != nil {
				entry.Monitor.SetFocused(focused)
			}
			notifier.SetFocused(terminalID, focused)
		},
		Editing: messageService.SetEditing,
	})
	saver := persist.New(options.Paths.State, terminals, problems.set)

	p := &parts{
		holder: holder, memos: memos, config: configFile, events: events, problems: problems, hub: hub, terminals: terminals, settings: settings, resumer: resumer,
		hooks: hookSync, notifier: notifier, standby: standbyService, messages: messageService, workspaces: workspaces,
		worktrees: worktrees, dashboard: dashboardService, titles: titles, editor: editorService, doctor: checks, standing: standing,
		review: reviewService, comments: commentService, history: historyService, hosts: hostService, forwards: hostService.NewForwards(memos),
		viewed: viewed, presence: userPresence, saver: saver,
	}
	configFile.Follow(func(reading config.Reading) { p.configure(life, reading) })
	p.restore()
	coloured := config.Defaults()
	if terminals.Appearance().Background != "" { // the tabs came back with the colours of the last daemon
		coloured = configFile.Earlier()
	}
	configFile.Follow(func(reading config.Reading) {
		p.followColours(coloured, reading.Settings)
		coloured = reading.Settings
	})
	return p, nil
}

// configure hands the settings to each part: at start, before any terminal opens, and after each change.
func (p *parts) configure(life context.Context, reading config.Reading) {
	settings := reading.Cautious()
	p.settings.check()
	p.terminals.Environment.SetShell(life, settings.Shell)
	p.terminals.Configure(settings)
	p.hub.SetLongCommand(time.Duration(settings.LongCommandSeconds) * time.Second)
	p.hooks.Configure(hooksync.WantedBy(settings, reading.Doubt))
	p.notifier.Configure(settings)
	p.standby.SetIdleTime(time.Duration(settings.StandbyAfterSeconds) * time.Second)
	p.titles.Configure(settings)
	p.configureHistory(reading)
	p.saver.SpareScrollback(reading.IsUncertain("saveScrollback"))
	p.saver.Configure(settings)
	p.events.Publish(api.Event{Type: api.EventSettings, Settings: &reading.Settings})
}

// restore brings back the tabs, living or saved, and then what depends on them. No client is served yet.
func (p *parts) restore() {
	p.saver.Restore(p.holder.TakeHandover(), p.autoResume)
	p.tellWhyStarted()
	p.autoResume(p.terminals.Entries())
	p.forgetClosedTerminals()
	p.workspaces.Restore()
	p.worktrees.Recover()
	for _, entry := range p.terminals.Entries() {
		p.messages.Open(recipient(entry, p.standby.Wake))
	}
	p.messages.DropGone(p.saver.IsGone)
	p.comments.Restore(p.saver.IsGone)
	p.review.Restore()
	p.history.Restore()
	p.hosts.Restore()
	p.forwards.Restore()
}

// autoResume leaves alone the terminals that have lived on: the user has had their offers.
func (p *parts) autoResume(entries []*manager.Entry) {
	if p.config.Settings().AutoResume && p.holder.Cause == wire.FirstStart {
		p.resumer.ResumeAll(entries)
	}
}

func (p *parts) tellWhyStarted() {
	reason := p.holder.Reason
	switch p.holder.Cause {
	case wire.Crashed:
		log.Printf("the last daemon ended unasked: %s", reason)
		p.problems.set(api.ProblemRestart, fmt.Errorf("the daemon ended unexpectedly (%s) and was started again. "+
			"Your programs ran on, but their last few seconds of output, or a key that you were typing, may be missing", reason))
	case wire.FellBack:
		log.Printf("another build did not start: %s", reason)
		p.problems.set(api.ProblemRestartFailed, fmt.Errorf("the new Heed could not start (%s), so the earlier one runs again. "+
			"Your programs ran on. Install Heed again, and then run `heed daemon restart`", reason))
	default:
	}
}

// forgetClosedTerminals drops the features' memos of terminals that did not come back.
func (p *parts) forgetClosedTerminals() {
	isOpen := func(id string) bool { return p.terminals.ByID(id) != nil }
	p.notifier.KeepOnly(isOpen)
	p.standby.KeepOnly(isOpen)
	p.dashboard.KeepOnly(isOpen)
	p.titles.KeepOnly(isOpen)
}

// rewriteFiles stores again what is kept in the state folder, after some of that was deleted.
func (p *parts) rewriteFiles() error {
	p.saver.Rewrite()
	p.config.Rewrite()
	return errors.Join(p.worktrees.Registry.Rewrite(), p.hooks.Rewrite(), p.messages.Rewrite(), p.comments.Rewrite(), p.hosts.Rewrite())
}
