import type { SidebarMenus } from "../features/sidebar/menus";
import type { ViewPool } from "../features/terminal/pool";
import type { TerminalView } from "../features/terminal/view";
import { addFromTerminal, moveTab, workspaceMenu } from "../features/workspaces/actions";
import { fullWorkspaceMenu, mergeItems, otherWorktreeMenu, worktreeOf } from "../features/workspaces/worktrees";
import { closeTab, closeTerminal } from "../model/actions/closing";
import { limitAction } from "../model/actions/limits";
import { markRead, markUnread, setMuted } from "../model/actions/marks";
import { putBeside } from "../model/actions/panes";
import { rename } from "../model/actions/tabs";
import type { Host } from "../model/host/host";
import { isUnseen } from "../model/mark";
import type { OtherWorktree, Tab, Terminal, Workspace } from "../model/types";
import type { Menu, MenuItem } from "../model/window/overlays";
import type { WindowState } from "../model/window/state";
import type { AppCommands } from "./commands";
import { hostMenu } from "./hosts";
import { pageRows } from "./pages";

/** Each menu is built when it opens, from what can be done at that moment. */
export class Menus implements SidebarMenus {
  constructor(
    private readonly win: WindowState,
    private readonly commands: AppCommands,
    private readonly views: ViewPool<TerminalView>,
  ) {}

  /** For a right click in the active terminal. */
  text = (): Menu => {
    const { commands } = this;
    const hasSelection = this.views.get(this.win.selection.activeId.value)?.xterm.hasSelection();
    const copy = hasSelection ? commands.menuItems("edit.copy") : [];
    return [
      [...copy, ...commands.menuItems("edit.paste", "edit.selectAll", "edit.find", "edit.copyOutput")],
      commands.menuItems("pane.splitRight", "pane.splitDown", "pane.zoom"),
      this.closeItems(),
    ];
  };

  /** For the header of the active pane. */
  pane = (): Menu => {
    const { commands } = this;
    const { selection } = this.win;
    const terminal = selection.active.value;
    if (!terminal) return [];
    const peeked = selection.peeked.value;
    const suffix = !peeked && selection.activeTab.value?.root.split ? " this pane" : "";
    return [
      [
        ...commands.menuItems(
          "view.peekedTab",
          "tab.rename",
          "agent.message",
          "agent.continue",
          "agent.cancelContinuing",
        ),
        ...this.markItems([terminal], terminal, suffix),
      ],
      commands.menuItems("edit.find", "edit.openLink", "pane.zoom"),
      commands.menuItems("scroll.previousPrompt", "scroll.nextPrompt", "edit.copyOutput"),
      commands.menuItems("pane.bring", "pane.toTab", "pane.toOtherTab"),
      this.closeItems(),
    ];
  };

  host = (host: Host): Menu => hostMenu(host, this.win);

  /** Except for the review, acts on the tab without selecting it, which would clear its attention. */
  tab(host: Host, tab: Tab, terminal: Terminal, worktree?: Workspace): Menu {
    const { win } = this;
    const move = { label: "Move to a workspace…", run: () => moveTab(host, win, tab) };
    const makeWorkspace = { label: "Make a workspace of this project", run: () => addFromTerminal(host, terminal) };
    const review = {
      label: "Review changes",
      run: () => win.review.open({ terminalId: terminal.id, since: win.review.since.value }),
    };
    const { selection } = win;
    const canJoin = selection.showsTabs && host === selection.host.value && tab.id !== selection.activeTab.value?.id;
    const join = { label: "Put beside this pane", run: () => putBeside(win, { host, tab }, selection.activeId.value) };
    const limited = [terminal, ...host.terminalsOf(tab)].find(({ limitedUntil }) => limitedUntil);
    const limit = limited && limitAction(host, limited);
    return [
      [
        ...(limit ? [limit] : []),
        { label: "Rename…", run: () => rename(host, win, terminal) },
        ...this.markItems(host.terminalsOf(tab), terminal),
      ],
      [...(terminal.relay ? [] : [review]), ...mergeItems(host, win, worktreeOf(host, terminal) ?? worktree)],
      canJoin ? [join] : [],
      terminal.relay || worktree ? [move] : [move, makeWorkspace],
      [{ label: "Close tab", run: () => closeTab(host, win, tab) }],
      ...(worktree ? workspaceMenu(host, win, worktree) : []),
    ];
  }

  workspace(host: Host, workspace: Workspace): Menu {
    return fullWorkspaceMenu(host, this.win, workspace);
  }

  otherWorktree(host: Host, worktree: OtherWorktree): Menu {
    return otherWorktreeMenu(host, this.win, worktree);
  }

  main(): Menu {
    const { commands } = this;
    return [
      commands.menuItems(
        "view.palette",
        "agent.new",
        "agent.newInWorktree",
        "workspace.add",
        "host.add",
        "tab.reopen",
        "agent.resumeAll",
      ),
      pageRows
        .filter((page) => page.inMenu)
        .flatMap((page) => commands.find(page.command) ?? [])
        .map((command) => ({ label: command.title, keys: command.keys, run: () => command.run() })),
      commands.menuItems("attention.doNotDisturb", "view.sidebar", "sidebar.foldAll", "sidebar.unfoldAll"),
      commands.menuItems("app.newWindow", "app.closeWindow", "app.quit"),
    ];
  }

  /** Reading and muting cover all the terminals, and marking as unread needs only the one. */
  private markItems(terminals: Terminal[], one: Terminal, suffix = ""): MenuItem[] {
    const { win } = this;
    const host = win.hosts.of(one.id);
    const muted = terminals.every((terminal) => terminal.muted);
    return [
      terminals.some(isUnseen)
        ? { label: `Mark${suffix} as read`, run: () => markRead(host, win, terminals) }
        : { label: `Mark${suffix} as unread`, run: () => markUnread(host, win, one) },
      { label: `${muted ? "Unmute" : "Mute"}${suffix}`, run: () => setMuted(host, terminals, !muted) },
    ];
  }

  /** During a peek the close key leaves the page, so there the item is not that command. */
  private closeItems(): MenuItem[] {
    const peeked = this.win.selection.peeked.value;
    if (!peeked) return this.commands.menuItems("tab.close");
    return [{ label: "Close terminal", run: () => closeTerminal(this.win.hosts.of(peeked.id), this.win, peeked) }];
  }
}
