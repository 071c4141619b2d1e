import { signal } from "@preact/signals";
import { idOfOpened, showOpening } from "../../../model/actions/opening";
import { placeOfNewTab } from "../../../model/actions/tabs";
import { onHost, shortPath } from "../../../model/describe";
import { messageOf, outdatedHost, Refusal } from "../../../model/host/client";
import type { Host } from "../../../model/host/host";
import type { Branches, Launcher, NewTask, Task, Terminal, Workspace } from "../../../model/types";
import type { TaskRequest } from "../../../model/window/overlays";
import type { WindowState } from "../../../model/window/state";
import { describeExisting, makeBranchName } from "./branchName";

export const SHELL = { name: "Only a shell", command: "" };

/** What the "New task" box holds, and what starting it does. Its text is a draft of the window's, and outlasts the box. */
export class TaskForm {
  /** Nothing until they are loaded. */
  readonly launchers = signal<Launcher[] | undefined>(undefined);
  readonly branches = signal<Branches | undefined>(undefined);
  readonly branchesFault = signal("");

  readonly inWorktree = signal(false);
  readonly asCommand = signal(false);
  /** These are nothing until the user changes them. */
  readonly chosenCommand = signal<string | undefined>(undefined);
  readonly chosenBase = signal<string | undefined>(undefined);
  readonly typedBranch = signal<string | undefined>(undefined);

  /** The terminal that was active when the box opened, as last seen. A box for a chosen workspace has none. */
  private readonly beside = signal<Terminal | undefined>(undefined);
  private readonly workspaceId: string | undefined;
  private launchersLoaded: Promise<unknown>;
  private wasLinked: boolean;
  private branchesLoaded: { folder: string; done: Promise<void> } | undefined;

  constructor(
    private readonly host: Host,
    private readonly win: WindowState,
    private readonly request: TaskRequest,
  ) {
    const isBeside = !request.workspaceId && win.selection.host.peek() === host;
    this.beside.value = isBeside ? win.selection.active.peek() : undefined;
    this.workspaceId = request.workspaceId ?? this.terminal?.workspaceId;
    this.launchersLoaded = this.loadLaunchers();
    this.wasLinked = host.isLinked;
    this.inWorktree.value = request.inWorktree;
  }

  /** The task starts in this one's folder, even if it closes or another is selected while the box is open. */
  private get terminal(): Terminal | undefined {
    return this.beside.value;
  }

  get text(): string {
    return this.win.drafts.task.value;
  }

  /** Whether an agent would take the text for a command. A first word with a second slash is a path. */
  get looksLikeCommand(): boolean {
    return /^\s*(!|\/(?![^\s/]+\/))/.test(this.text);
  }

  get command(): string {
    const launchers = this.launchers.value ?? [];
    const last = launchers.find(({ name }) => name === this.win.preferences.current.taskAgent);
    return this.chosenCommand.value ?? (last ?? launchers[0] ?? SHELL).command;
  }

  /** The workspace that a worktree is made from. A tab outside every workspace may be in the repository of one. */
  get workspace(): Workspace | undefined {
    return this.host.workspace(this.workspaceId || this.branches.value?.workspaceId);
  }

  /** The workspace of the repository's own checkout. */
  get original(): Workspace | undefined {
    return this.host.workspace(this.workspace?.parentId) ?? this.workspace;
  }

  get setup(): string {
    return this.original?.setup ?? "";
  }

  get folder(): string {
    return shortPath(this.terminal?.cwd ?? this.workspace?.folder ?? "~", this.host.home);
  }

  get madeUpBranch(): string {
    const branches = this.branches.value;
    return branches ? makeBranchName(this.text, branches) : "";
  }

  get base(): string {
    return this.otherBase ?? this.branches.value?.current ?? "";
  }

  /** Tasks that are started in a row must not be merged into each other, so a worktree with no commits of its own passes on its target. */
  private get otherBase(): string | undefined {
    const { workspace } = this;
    const target = workspace?.ahead ? undefined : workspace?.target;
    return this.chosenBase.value ?? this.branches.value?.local.find((name) => name === target);
  }

  /** What the typed name checks out, if it is not new. */
  get existing(): string | undefined {
    const branches = this.branches.value;
    return branches && describeExisting(this.typedBranch.value?.trim() ?? "", branches);
  }

  /** Why no worktree can be made, and what to do. */
  get obstacle(): string {
    const branches = this.branches.value;
    if (!this.terminal && !this.workspace) return "Open a terminal in a git repository first, or add a workspace.";
    if (branches && !branches.root) {
      const folder = shortPath(this.workspace?.folder ?? this.folder, this.host.home);
      return `${folder} is not in a git repository. Go to one first, or start the task here.`;
    }
    const isEmpty = branches && !branches.current && branches.local.length + branches.remote.length === 0;
    return isEmpty ? "This repository has no commit yet. Make one first, or start the task here." : "";
  }

  /** Runs as an effect. Git is asked only once a worktree is wanted, and again if the terminal goes to another folder. */
  followTerminal(): void {
    this.followLink();
    const before = this.beside.peek();
    if (before) this.beside.value = this.host.terminal(before.id) ?? before;
    const { folder } = this;
    if (!this.inWorktree.value || this.branchesLoaded?.folder === folder) return;
    this.branchesLoaded = { folder, done: this.loadBranches(folder) };
  }

  /** What could not be loaded while the link was down is asked for again. */
  private followLink(): void {
    const { isLinked } = this.host;
    if (isLinked && !this.wasLinked) {
      this.launchersLoaded = this.loadLaunchers();
      this.branchesLoaded = undefined;
    }
    this.wasLinked = isLinked;
  }

  private loadLaunchers(): Promise<unknown> {
    const loaded = this.host.client.launchers().then((found) => (this.launchers.value = found));
    loaded.catch(() => {}); // starting tells of it
    return loaded;
  }

  private async loadBranches(folder: string): Promise<void> {
    if (!this.workspaceId && !this.terminal) return;
    const owner = this.workspaceId ? `workspaces/${this.workspaceId}` : `terminals/${this.terminal?.id}`;
    try {
      const branches = await this.host.client.call<Branches>("GET", `${owner}/branches`);
      if (folder !== this.branchesLoaded?.folder) return;
      this.branches.value = branches;
      this.branchesFault.value = "";
    } catch (error) {
      this.branchesFault.value = messageOf(explainOutdated(error));
    }
  }

  /** Rejects with a reason to show in the box. Closing the box aborts the signal. */
  async start(signal: AbortSignal): Promise<void> {
    await this.launchersLoaded;
    if (this.inWorktree.value) await this.branchesLoaded?.done;
    if (signal.aborted) return;
    const launcher = this.launchers.value?.find(({ command }) => command === this.command);
    const hasText = this.text.trim() !== "";
    if (hasText && !launcher) throw new Error("A shell cannot take the text. Choose an agent, or clear the text.");
    // A config.toml that cannot be saved must not keep the task from starting.
    if (launcher && this.chosenCommand.value) this.win.preferences.change({ taskAgent: launcher.name }).catch(() => {});
    const task = {
      text: hasText ? this.text : "",
      raw: this.asCommand.value && this.looksLikeCommand,
      run: this.command,
    };
    if (!this.inWorktree.value) return this.startHere(task);
    // The new tab shows first, or closing the box would give the keyboard, and the selection, back to the old one.
    await this.startInWorktree(task, signal).catch((error) => {
      if (!signal.aborted) throw error;
      // A click on another tab closes the box too, and the user would take the task for started.
      this.win.overlays.say("The task was cancelled, since its worktree was not ready.");
    });
    if (!signal.aborted) this.win.overlays.close();
  }

  /** The box closes at once, so that the next keys go to the new tab. It comes back if that fails. */
  private async startHere(task: NewTask): Promise<void> {
    const { host, win, request } = this;
    const { cols, rows } = placeOfNewTab(host, win);
    const place = { workspace: this.workspaceId, cwd: this.terminal?.cwd, cols, rows };
    const opening = task.text ? this.send({ ...task, ...place }) : host.client.newTerminal({ run: task.run, ...place });
    win.overlays.close();
    await showOpening(host, win, opening).catch((error) => {
      if (win.overlays.current.peek() || outdatedHost(error)) win.overlays.fail(error);
      else win.overlays.task({ ...request, inWorktree: false, failure: messageOf(error) });
    });
  }

  private async startInWorktree(task: NewTask, signal: AbortSignal): Promise<void> {
    const { client } = this.host;
    const typed = this.typedBranch.value?.trim();
    const branch = typed || this.madeUpBranch;
    if (this.obstacle || !branch) throw new Error(this.obstacle || this.branchesFault.value);
    // A made-up name always has a base, with which the daemon refuses a branch that exists, as one may by now.
    const typedBase = this.existing ? undefined : this.otherBase;
    const base = typed ? typedBase : this.base || "HEAD";
    const workspace = this.workspaceId || (await client.newWorkspace({ fromTerminal: this.terminal?.id })).id;
    const opening = task.text
      ? this.send({ ...task, workspace, branch, base }, signal)
      : client.newWorktree(workspace, { branch, base, run: task.run }, signal).then(({ terminal }) => terminal);
    this.win.selection.open(idOfOpened(this.host, this.win, await opening));
  }

  private async send(request: NewTask, signal?: AbortSignal): Promise<Terminal> {
    const { drafts, overlays } = this.win;
    const { terminal, problem } = await this.host.client.call<Task>("POST", "tasks", request, signal).catch((error) => {
      throw explainOutdated(error);
    });
    if (problem)
      overlays.fail(
        onHost(this.host.name, `The agent starts without its task, which is still in the New task box: ${problem}`),
      );
    else if (drafts.task.peek() === request.text) drafts.setTask("");
    return terminal;
  }
}

function explainOutdated(error: unknown): unknown {
  const isOutdated = error instanceof Refusal && error.isDaemonOld;
  return isOutdated ? new Error("The daemon is from before the update. Restart the daemon first.") : error;
}
