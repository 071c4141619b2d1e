package daemon

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"heed/backend/api"
	"heed/backend/daemon/config"
	"heed/backend/daemon/feed"
	"heed/backend/feature/autoresume"
	"heed/backend/feature/autotitle"
	"heed/backend/feature/dashboard"
	"heed/backend/feature/doctor"
	"heed/backend/feature/editor"
	"heed/backend/feature/hooksync"
	"heed/backend/feature/messages"
	"heed/backend/feature/notify"
	"heed/backend/feature/standby"
	"heed/backend/feature/workspace"
	"heed/backend/feature/workspace/worktree"
	"heed/backend/session/environment"
	"heed/backend/session/manager"
	"heed/backend/session/memory"
	"heed/backend/session/persist"
	"heed/backend/session/presence"
	"heed/backend/status/agent"
	"heed/backend/status/hooks"
	"heed/backend/status/monitor"
	"heed/backend/sys/git"
	"heed/backend/sys/loginenv"
	"heed/backend/sys/memo"
)

// parts is all that a running daemon is made of, in the order in which start makes it.
type parts struct {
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
	workspaces *workspace.Service
	worktrees  *worktree.Service
	dashboard  *dashboard.Service
	titles     *autotitle.Service
	editor     *editor.Service
	doctor     doctor.Doctor

	presence *presence.Presence
	saver    *persist.Saver
}

// start makes each part from those above it, applies the settings, and brings back what the last daemon left.
// Life ends when the daemon is told to stop, and url is that of its loopback port.
func start(life context.Context, options Options, url string) (*parts, error) {
	inState := func(name string) string { return filepath.Join(options.Paths.State, name) }

	// What every feature builds on.
	events := feed.New()
	problems := &problems{publish: events.Publish}
	configFile, err := config.Open(options.Paths.Config, inState("last-good-settings.json"), problems.set)
	if err != nil {
		return nil, err
	}
	memos := memo.InMemory()
	hub := monitor.NewHub()
	environments := &environment.Builder{
		CLI:          options.CLI,
		Socket:       options.Paths.Socket,
		ActivityURL:  url + activityPath,
		ScriptFolder: inState("shell"),
		Inherited:    loginenv.Clean(options.Environ),
		Captured:     func(err error) { problems.set("login-environment", err) },
	}
	terminals := manager.New(manager.Options{Hub: hub, Publish: events.Publish, Environment: environments})
	settings := newSettingsChecker(configFile, terminals, problems)
	memory.ReleaseAfterOutput(terminals)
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

	notifier := notify.New(notify.Options{
		Environ:   environments.Desktop,
		Login:     environments.Login,
		Helper:    []string{options.CLI, "courier"},
		Window:    events.ToWindow,
		OnNotify:  func(n api.Notification) { events.Publish(api.Event{Type: api.EventNotify, Notification: &n}) },
		HolderPID: os.Getpid(),
		Memos:     memos,
		Report:    problems.set,
	})
	terminals.Subscribe(notifySubscriber(notifier))

	standbyService := standby.New(memos, problems.set)
	messageService := messages.New(messages.Options{
		Folder:  inState("messages"),
		Memos:   memo.InMemory(),
		Publish: func(m api.Message) { events.Publish(api.Event{Type: api.EventMessage, Message: &m}) },
		Report:  problems.set,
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

	dashboardService := dashboard.New(terminals, repositories.Branch, memos)
	titles := autotitle.NewService(terminals, memos, problems.set)
	editorService := editor.New(terminals, configFile.Settings)
	checks := doctor.Doctor{
		Terminals:     terminals,
		Settings:      configFile.Settings,
		Hooks:         hookSync.Statuses,
		Editor:        editorService.Check,
		Notifications: notifier.Test,
		Problems:      settings.problemsAfterCheck,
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
		memos: memos, config: configFile, events: events, problems: problems, hub: hub, terminals: terminals, settings: settings, resumer: resumer,
		hooks: hookSync, notifier: notifier, standby: standbyService, messages: messageService, workspaces: workspaces,
		worktrees: worktrees, dashboard: dashboardService, titles: titles, editor: editorService, doctor: checks,
		presence: userPresence, saver: saver,
	}
	configFile.Follow(func(reading config.Reading) { p.configure(life, reading) })
	p.restore()
	return p, nil
}

// configure hands the settings to each part: at start, before any terminal opens, and after each change.
func (p *parts) configure(life context.Context, reading config.Reading) {
	settings := reading.Cautious()
	p.settings.check()
	p.terminals.Environment.SetShell(life, settings.Shell)
	p.terminals.Configure(settings)
	p.hub.SetLongCommand(time.Duration(settings.LongCommandSeconds) * time.Second)
	p.hooks.Configure(hooksync.Wanted{
		Enabled: settings.EnableTerminalAgentHooks,
		Except:  settings.HooksExcept,
		Doubt:   reading.Doubt("enableTerminalAgentHooks"),
	})
	p.notifier.Configure(settings)
	p.standby.SetIdleTime(time.Duration(settings.StandbyAfterSeconds) * time.Second)
	p.titles.Configure(settings)
	p.saver.SpareScrollback(reading.IsUncertain("saveScrollback"))
	p.saver.Configure(settings)
	p.events.Publish(api.Event{Type: api.EventSettings, Settings: &reading.Settings})
}

// restore brings back the saved tabs, and then what depends on them. No client is served yet.
func (p *parts) restore() {
	p.saver.Restore()
	if p.config.Settings().AutoResume {
		p.resumer.ResumeAll()
	}
	p.forgetClosedTerminals()
	p.workspaces.Reconcile()
	p.worktrees.Recover()
	for _, entry := range p.terminals.Entries() {
		p.messages.Open(recipient(entry, p.standby.Wake))
	}
	p.messages.DropGone(p.saver.IsGone)
}

// forgetClosedTerminals drops the features' memos of terminals that did not come back.
func (p *parts) forgetClosedTerminals() {
	isOpen := func(id string) bool { return p.terminals.ByID(id) != nil }
	p.notifier.KeepOnly(isOpen)
	p.standby.KeepOnly(isOpen)
	p.dashboard.KeepOnly(isOpen)
	p.titles.KeepOnly(isOpen)
}

// rewriteFeatureFiles stores again what the features keep in the state folder, after that was deleted.
func (p *parts) rewriteFeatureFiles() error {
	p.config.Rewrite()
	return errors.Join(p.worktrees.Registry.Rewrite(), p.hooks.Rewrite())
}

// stop saves, and then ends the typing of messages before anything that may wait, as for git. Life has ended.
func (p *parts) stop() {
	p.config.Close()
	p.saver.Stop()
	p.messages.End()
	p.standby.SetIdleTime(0) // which wakes every agent
	p.titles.Stop()
	p.worktrees.Stop()
	p.workspaces.Stop()
	p.notifier.Close()
	p.hooks.Stop()
	p.terminals.Stop()
}
