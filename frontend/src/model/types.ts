// Code generated from backend/api by `go generate ./backend/api`. DO NOT EDIT.

/** FrameOutput carries terminal bytes. */
export const FrameOutput = 0;
/** FrameSize carries the columns and rows (uint16 each) that the bytes after it assume. */
export const FrameSize = 1;
/** FrameReset empties the view, history included. A replay follows. */
export const FrameReset = 2;
/** FrameLive ends a replay. Until then the view sends nothing that output provoked. */
export const FrameLive = 3;
/** FrameTaken carries how many input frames (uint32) were taken from the view's previous connection, so that it can send the rest again. A view names each connection in the query, as connection=NAME, and the previous one as after=NAME. This frame then comes first, unless the count is not known, as after a crash. In that case nothing may be sent again. */
export const FrameTaken = 4;
/** FrameOutputAt takes the place of FrameOutput for a view at the end of a slow link, which is one with from= in its query. It carries a position and then terminal bytes, if any. A view that attaches with from=POSITION, in hex, gets FrameLive and what follows that position. It gets a replay if from is empty, if the position is too old, or if it is all zeros, which means that the view lacks something. Such a view starts visible, and ends the connection that it names in after=. */
export const FrameOutputAt = 5;
/** FrameHistory comes only to a view with screenFirst=1 in its query. A long replay is then cut down to the screen, and the whole of it follows beside the live output, each frame wrapped in one of these. From the wrapped FrameReset on, the view keeps these frames, and also the others, which it applies as ever. At the wrapped FrameLive it applies the replay and then those others again. It acknowledges wrapped output when it keeps it. A FrameHistory with nothing in it, or a FrameReset, says to forget what was kept. Such a view starts visible. Unless it has from=, it gets only bells and clipboard writes while it is hidden. */
export const FrameHistory = 6;
export const PositionBytes = 16;
export const MaxHistory = 25165824;
/** FrameInput carries keys, pastes, and mouse and focus reports. */
export const FrameInput = 0;
/** FrameResize asks for columns and rows (uint16 each). The view resizes on FrameSize. */
export const FrameResize = 1;
/** FrameAck carries how many more output bytes (uint32) the view has parsed. */
export const FrameAck = 2;
/** FrameVisible carries 1 or 0. A view starts hidden unless said otherwise above, and only a visible one can hold a program back. With VisibleAside in place of 1, it is visible too. */
export const FrameVisible = 3;
/** FrameCursor carries the cursor's zero-based column and row (uint16 each). The view sends one right after applying each FrameSize that follows FrameLive. A position outside the screen means that the view cannot tell. */
export const FrameCursor = 4;
export const VisibleAside = 2;
export const CloseHostRestart = 4012;
export const Subprotocol = "heed.v1";
export const TokenSubprotocol = "heed.token.";
export const MaxCommentSize = 262144;
export const Version = 1;
export const MaxTerminals = 1000;
export const MaxCols = 1000;
export const MaxRows = 500;
export const MaxScrollback = 200000;
export const MaxHookPayload = 8388608;
export const MaxInput = 16777216;
export const MaxParkedMessages = 1000;
export const MinViewCols = 10;
export const ProblemRestart = "restart";
export const ProblemRestartFailed = "restart-failed";
export const ProblemNeedsFreshStart = "needs-fresh-start";
export const MaxTurnText = 262_144;
export const AncestorsHeader = "Heed-Ancestors";
export const MaxHosts = 100;
export const MaxUpload = 268435456;
export const MarkIdle = "done";
export const ReasonNoPromptBox = "the agent has not shown its empty prompt box";
export const ThemeDark = "dark";
export const ThemeLight = "light";
export const ImportedPalette = "imported";

/** State is what is true of a terminal's program now. */
export type State = "unknown" | "working" | "blocked" | "idle";

/** Attention is what the user has not yet seen. */
export type Attention = "none" | "finished" | "needs_input" | "failed";

/** Source is why Heed believes a state. */
export type Source = "program" | "hook" | "title" | "process" | "guess" | "none";

/** Outcome is how a turn ended. Unlike attention, focus does not clear it. */
export type Outcome = "none" | "finished" | "failed" | "interrupted" | "ended";

/** Activity is a terminal's resolved status. */
export interface Activity {
  state: State;
  attention: Attention;
  source: Source;
  /** Detail is one line: what the agent is doing, asks or last said. */
  detail: string;
  changedAt: string;
}

/** PlainState is a state in the vocabulary of scripts and OSC 7770. */
export type PlainState = "busy" | "idle" | "awaiting";

/** Report is a script's word on its own state, sent over the socket. */
export interface Report {
  terminalId: string;
  state: PlainState;
}

/** TokenReport is the body of POST /api/terminal-activity. */
export interface TokenReport {
  terminalId: string;
  token: string;
  /** State is running, idle or needs-input. */
  state: string;
}

/** Explanation is a terminal's status with the evidence for it. */
export interface Explanation {
  terminal: Terminal;
  /** Focused is set while the user counts as watching, which keeps the terminal silent. */
  focused: boolean;
  /** Rule names what decides the state now. */
  rule: string;
  /** Signals holds the most recent signals, oldest first. */
  signals: SignalRecord[];
}

/** SignalRecord is one signal that the tracker used or dropped. */
export interface SignalRecord {
  at: string;
  source: Source;
  signal: string;
  used: boolean;
  /** Reason names the rule that applied, or why the signal was dropped. */
  reason: string;
}

/** Side is one of the two versions of a file in a diff. */
export type Side = "old" | "new";

/** Comment is the user's remark on some lines of a diff, kept until it has reached the terminal's agent. */
export interface Comment {
  /** ID is chosen by the client, so that storing a comment twice keeps one. */
  id: string;
  /** Root and Path are as in the diff. */
  root: string;
  path: string;
  /** StartLine and EndLine count from 1 in the version that Side names, as it was when the comment was begun. */
  side: Side;
  startLine: number;
  endLine: number;
  /** Quote holds those lines, with line ends between them. */
  quote: string;
  /** Before and After tell those lines from others like them. They hold a few neighbours, so that Before+Quote+After is a piece of the file. */
  before?: string;
  after?: string;
  text: string;
}

/** Failure is the body of every response with a status of 400 or above. */
export interface Failure {
  error: string;
}

/** DaemonInfo describes the running daemon. */
export interface DaemonInfo {
  apiVersion: number;
  version: string;
  pid: number;
  socket: string;
  url: string;
  configPath: string;
  /** Home is the user's home folder, so that clients can shorten paths to ~. */
  home: string;
  terminals: number;
  windows: number;
  /** HolderPID is the process that keeps the programs alive from one daemon to the next. It is 0 for a daemon from before there was a holder, whose restart ends them. */
  holderPid: number;
}

/** RestartRequest asks for the daemon to be replaced while every program runs on. */
export interface RestartRequest {
  /** Program is the absolute path of the heed that takes over. */
  program: string;
}

/** PageAccessRequest asks for a token that a page can use on the loopback port. */
export interface PageAccessRequest {
  /** DesktopEnv holds the window's DISPLAY and the like, for the terminals that the page opens. */
  desktopEnv?: Record<string, string>;
}

/** PageAccess tells a page where the daemon listens. */
export interface PageAccess {
  url: string;
  token: string;
  apiVersion: number;
}

/** Problem is a fault that the user should hear of, such as a broken config.toml. */
export interface Problem {
  id: string;
  message: string;
}

/** EventType says which fields of an Event are set. */
export type EventType = "snapshot" | "terminal" | "closed" | "activity" | "layout" | "workspaces" | "settings" | "hooks" | "problems" | "message" | "history" | "hosts" | "select" | "notify" | "banner" | "withdraw";

/** Event is one message of the event stream. */
export interface Event {
  type: EventType;
  terminalId?: string;
  name?: string;
  cwd?: string;
  activity?: Activity;
  previous?: Activity;
  snapshot?: Snapshot;
  terminal?: Terminal;
  layout?: Layout;
  workspaces?: Workspace[];
  settings?: Settings;
  hooks?: HookStatus[];
  problems?: Problem[];
  hosts?: Host[];
  message?: Message;
  notification?: Notification;
}

/** Snapshot is the daemon's whole state. */
export interface Snapshot {
  daemon: DaemonInfo;
  terminals: Terminal[];
  layout: Layout;
  workspaces: Workspace[];
  settings: Settings;
  hooks: HookStatus[];
  problems: Problem[];
  hosts?: Host[];
  /** Capabilities lists what this daemon can do as a host. */
  capabilities?: Capability[];
}

/** Presence is what a client sends on the event stream: whenever it changes, and again on user input, at most every few seconds. Focus lapses two minutes after the last one, and everything lapses on disconnect. */
export interface Presence {
  /** Focused is the terminal that the user is looking at, with the keyboard in a visible, focused window, or empty. */
  focused: string;
  /** Visible lists the terminals on screen. */
  visible?: string[];
  /** Editing is a parked message that is open in an editor. It is not typed meanwhile. */
  editing?: string;
}

/** Notification is one call for the user. Its text is plain, never markup. */
export interface Notification {
  terminalId: string;
  kind: Attention;
  title: string;
  body: string;
  agent: string;
  /** Cwd is empty when Relay names a program, such as ssh, behind which the folder is not known. */
  cwd: string;
  relay?: string;
  /** Host names the terminal's host, and is empty for this machine. */
  host?: string;
  /** Repository is as in Terminal. */
  repository?: string;
  /** Reminder marks the one repeat for an agent that was left blocked. */
  reminder: boolean;
}

/** Check is the result of trying something out. */
export interface Check {
  name: string;
  ok: boolean;
  /** Note marks a check that is OK, though something that the user may not want does not work. */
  note?: boolean;
  /** Detail says what worked, or what is missing and how to get it. */
  detail: string;
}

/** Turn is one exchange with an agent. TerminalID and StartedAt together identify it. */
export interface Turn {
  terminalId: string;
  title: string;
  cwd: string;
  agent: string;
  conversationId: string;
  prompt: string;
  reply: string;
  outcome: Outcome;
  startedAt: string;
  endedAt: string;
  /** QueuedIn is set for a prompt that was queued in another turn and followed it with no pause. It is that turn's StartedAt, under which the changes of both are kept. */
  queuedIn?: string;
}

/** TurnReference names a turn of the history. */
export interface TurnReference {
  terminalId: string;
  startedAt: string;
}

/** HookState is how an agent's hooks stand. */
export type HookState = "not_installed" | "installed" | "outdated" | "needs_trust" | "error" | "agent_absent";

/** HookStatus describes Heed's hooks for one agent. */
export interface HookStatus {
  agent: string;
  name: string;
  status: HookState;
  path: string;
  error: string;
  /** Note is a cost or a step that the user should know of. */
  note: string;
  /** Change is the exact text that installing adds. */
  change: string;
  /** FoundIn is a file that holds Heed's hooks for this agent, whatever the settings say, or empty. */
  foundIn?: string;
  /** Folder is the agent's usual config folder, which the fields above are about. */
  folder?: string;
  /** Skill is absent for an agent that takes none. */
  skill?: InstallStatus;
  /** Further lists the agent's other config folders. It is a pointer so that a HookStatus stays comparable. */
  further?: HookFolder[];
}

/** InstallStatus is how Heed's hooks, or its skill, stand in one folder. The fields are as in HookStatus. */
export interface InstallStatus {
  status: HookState;
  path: string;
  error?: string;
  foundIn?: string;
}

/** HookFolder is a further config folder, such as a second account's: one that the setting hookFolders lists, or that an agent in a terminal was seen to use. */
export interface HookFolder {
  folder: string;
  /** Item is the item of hookFolders that lists it. Without one, Heed installs nothing there. */
  item?: string;
  hooks: InstallStatus;
  note?: string;
  skill?: InstallStatus;
}

/** Launcher is an installed agent or a command that the user saved. */
export interface Launcher {
  name: string;
  command: string;
  /** Agent is empty for a saved command. */
  agent: string;
}

/** HostState is how the link to a host stands. */
export type HostState = "connected" | "connecting" | "needs_login" | "error";

/** Host is another machine with a Heed of its own. The routes of its daemon are served under /api/hosts/{name}. */
export interface Host {
  name: string;
  state: HostState;
  /** Version is that of its daemon, or empty if that has not been reached yet. */
  version: string;
  /** Error names why the host is not connected, and the fix. It may have several lines. */
  error: string;
  /** Destination is what ssh is given. It is empty if Via carries the link. */
  destination?: string;
  via?: string;
  /** DownSince is when the link was lost. It is absent while there is one, and before the first. */
  downSince?: string;
  /** Lacks lists what the host's Heed is too old for. An update brings it. */
  lacks?: Capability[];
  /** ClockAheadMs is how far the host's clock is ahead of this one. The times of a Terminal in the host's events allow for it already. No other time does, since some serve as ids. */
  clockAheadMs?: number;
  /** Forwards lists the host's ports that can be reached from this machine. */
  forwards?: Forward[];
}

/** Capability is something that not every version of Heed can do as a host. */
export type Capability = "calls" | "positions" | "folders" | "files" | "ports" | "verbs";

/** Forward joins a port of this machine's loopback to one of a host's, until its terminal's tab closes. */
export interface Forward {
  terminalId: string;
  port: number;
  localPort: number;
}

/** Call is the latest time that a terminal called the user. A viewer on another machine announces each one once. */
export interface Call {
  at: string;
  kind: Attention;
  /** TmuxWindow and the fields after it are set if the call came from a tmux pane that the terminal does not show. */
  tmuxWindow?: string;
  agentName?: string;
  detail?: string;
}

/** SetupAction is what a HostSetup asks for. */
export type SetupAction = "add" | "connect" | "update";

/** HostSetup is the first message on the WebSocket GET /api/host-setup. The daemon then sends steps, and the client a SetupAnswer for each that asks, until one is done or failed. Hanging up cancels it. */
export interface HostSetup {
  action: SetupAction;
  name: string;
  /** Destination and Via are for adding. Destination is Name by default. */
  destination?: string;
  via?: string;
  /** Yes agrees in advance to putting heed on the host, and to nothing else. */
  yes?: boolean;
  /** CanAsk says that a user is there to answer. */
  canAsk?: boolean;
  /** DesktopEnv holds the caller's SSH_AUTH_SOCK and the like, for ssh. */
  desktopEnv?: Record<string, string>;
}

/** StepKind says what a client does with a SetupStep. */
export type StepKind = "say" | "ask" | "secret" | "confirm" | "progress" | "done" | "failed";

/** SetupStep is one message from the daemon. Its text is plain, and may have several lines. */
export interface SetupStep {
  kind: StepKind;
  text: string;
  done?: number;
  total?: number;
}

/** SetupAnswer answers the step before it. */
export interface SetupAnswer {
  text?: string;
  yes?: boolean;
}

/** Folder is a folder on a host, for choosing one. */
export interface Folder {
  /** Path is absolute. */
  path: string;
  /** Folders holds the names of those inside it, in order. */
  folders: string[];
  /** More is set if there were too many to list. */
  more?: boolean;
}

/** LossKind says what sort of thing a Loss is. */
export type LossKind = "program" | "message" | "comment" | "file" | "ignored" | "commit" | "stash" | "repository" | "operation" | "worktree";

/** Loss is one thing that closing, removing or quitting would end or delete. */
export interface Loss {
  kind: LossKind;
  /** Text names it for the user. */
  text: string;
  /** Count is how many it stands for, as a folder does for its files. It is at least 1. */
  count: number;
}

/** Account is all that an action would end or delete. */
export interface Account {
  /** Losses has the gravest kinds first. */
  losses: Loss[];
  /** Terminals holds the ids of the terminals that removing a worktree would close. */
  terminals?: string[];
  /** Notes say what else would happen, and what stays where the user might fear for it. */
  notes?: string[];
  /** Token stands for exactly these losses. An action that is given it as ?confirmed=TOKEN is refused with status 412 once they have changed. */
  token: string;
}

/** Mark is what a dot shows: a terminal's state and attention in one word. A workspace's roll-up is a mark too. */
export type Mark = RollUp;

/** MarkRule gives its mark to a terminal that has its attention, or its state. A rule with neither fits every terminal. */
export interface MarkRule {
  mark: Mark;
  attention?: Attention;
  state?: State;
}

/** MergePlan is what merging a worktree would do. */
export interface MergePlan {
  /** WorkspaceID names the worktree in later requests, also one that is no workspace yet. */
  workspaceId: string;
  name: string;
  /** Folder is the worktree's root. */
  folder: string;
  /** Branch is empty for a detached HEAD. */
  branch: string;
  /** Target is the local branch that gets the work. */
  target: string;
  /** TargetFolder is where Target is checked out, or empty. */
  targetFolder: string;
  /** Commits has the newest first, and CommitCount also counts those left out of a very long list. */
  commits: MergeCommit[];
  commitCount: number;
  /** Uncommitted is what a request with Commit commits first. UncommittedCount is as CommitCount. */
  uncommitted: UncommittedFile[];
  uncommittedCount: number;
  /** Merged says that the worktree has made commits, and that Target has them all. */
  merged: boolean;
  /** SquashMessage is what a squash is called unless the request has a message. */
  squashMessage: string;
  /** Warnings are reasons to think twice, such as an agent that is still working. Notes only inform. */
  warnings?: string[];
  notes?: string[];
  /** Removable says that Heed can remove the worktree afterwards. */
  removable: boolean;
  /** Token stands for exactly this work and this target. */
  token: string;
}

/** MergeCommit is one commit that would be merged. */
export interface MergeCommit {
  /** ID is abbreviated. */
  id: string;
  subject: string;
}

/** UncommittedFile is a file that differs from the worktree's last commit. */
export interface UncommittedFile {
  path: string;
  /** Change is "new", "changed" or "deleted". */
  change: string;
}

/** NewMerge carries out a MergePlan. It is refused with status 412 if Token no longer stands for what would be merged. */
export interface NewMerge {
  token: string;
  /** Commit first commits all that is uncommitted in the worktree. It needs a Message. */
  commit?: boolean;
  /** Squash gives the target one commit with all the changes. */
  squash?: boolean;
  /** Message is for the commits that Commit and Squash make. With neither, it replaces git's own for a merge commit. */
  message?: string;
}

/** MergeResult is how a merge ended. */
export interface MergeResult {
  /** Commit is the target's new commit, abbreviated. It is empty with a Failure. */
  commit: string;
  failure?: MergeFailure;
  /** Notes name what is left for the user to look at. */
  notes?: string[];
}

/** MergeCause says why a merge did not happen. */
export type MergeCause = "conflict" | "in_the_way" | "locked" | "disk_full" | "refused" | "cancelled";

/** MergeFailure is a merge that did not happen, or was taken back. */
export interface MergeFailure {
  cause: MergeCause;
  summary: string;
  files?: string[];
  /** Hook names the git hook that refused, if one did. */
  hook?: string;
  /** Output is the end of what git and its hooks printed. */
  output?: string;
  /** AgentID is the terminal of the worktree's agent, and ForAgent a message that tells it the cause. Both are empty if there is no agent, or nothing that it could do. */
  agentId?: string;
  forAgent?: string;
}

/** OtherWorktree is a worktree of a workspace's repository that is no workspace itself, as one made by another tool. */
export interface OtherWorktree {
  /** ID is the one that its workspace gets when it is opened. */
  id: string;
  /** Name is its branch, or its folder's name if its HEAD is detached. */
  name: string;
  folder: string;
}

/** Receipt is how far a message has come. */
export type Receipt = "parked" | "delivered" | "accepted" | "failed";

/** Message is text for a terminal's agent. */
export interface Message {
  id: string;
  terminalId: string;
  /** From is the id of the terminal that sent it, or empty. */
  from: string;
  /** Text is only the start when Truncated is set. Size is the whole length, in bytes. */
  text: string;
  truncated?: boolean;
  size?: number;
  sentAt: string;
  receipt: Receipt;
  /** Reason says why the message is parked or failed, or what its turn asks or ended with. */
  reason: string;
  /** First is set on a task's text, which waits for an agent to start. */
  first?: boolean;
  /** Continues is set on the message that Heed parks for "Continue when the limit resets". */
  continues?: boolean;
  /** OnHold is set on a parked message that is kept back until it is edited or released. */
  onHold?: boolean;
  /** AwaitsUser is set on a parked message that needs releasing, as after a failed turn. Reason says why. */
  awaitsUser?: boolean;
  /** Dismissed is set once the user has taken note that the message, or its turn, failed. */
  dismissed?: boolean;
  /** NeedsInput is set while the turn that it began waits for the user. */
  needsInput?: boolean;
  /** Outcome is set once that turn has ended, and is "none" for a command that began no turn. */
  outcome?: Outcome;
  /** FinishedTurn is the number of that turn in its terminal, once it has finished. */
  finishedTurn?: number;
  /** Reply is the agent's last message in that turn. Lists and events leave it out. */
  reply?: string;
}

/** NewMessage sends a message, or replaces the text of a parked one. */
export interface NewMessage {
  text: string;
  /** Raw allows a command: text that starts with !, or with a / that begins no longer path. */
  raw?: boolean;
  /** Conversation names the sender where its agent runs tools outside its terminal. */
  conversation?: string;
}

/** ContinueAtReset asks Heed to tell an agent to go on once its usage limit has reset. */
export interface ContinueAtReset {
  /** Conversation is as in NewMessage. */
  conversation?: string;
}

/** Wait tells the daemon that the sender waits for terminals' answers. */
export interface Wait {
  terminalIds: string[];
  /** Conversation is as in NewMessage. */
  conversation?: string;
}

/** Answer names a finished turn whose end the sender has waited for. */
export interface Answer {
  turn: number;
  /** Conversation is as in NewMessage. */
  conversation?: string;
}

/** Since names the state that a diff starts from. */
export type Since = "turn" | "reviewed" | "base";

/** DiffStat sums up a diff. */
export interface DiffStat {
  files: number;
  added: number;
  removed: number;
}

/** Diff lists the differences between two states of a checkout. */
export interface Diff extends DiffStat {
  /** ID stands for those two states, so it changes whenever the diff does. */
  id: string;
  since: Since;
  /** Root is the checkout's top folder, where each file's path starts. */
  root: string;
  /** From says in words where the diff starts, to follow "since": "the turn began", "the last review", "it left main". */
  from: string;
  /** Running is set for the diff of a turn that has not ended, which reaches to the present. */
  running?: boolean;
  /** Notes say why the diff may hold work that is not the agent's, or what it leaves out. */
  notes: string[];
  /** List has every file, in the order of their paths. Only the first ones come with their patches. */
  list: DiffFile[];
}

/** FileChange says what happened to a file. */
export type FileChange = "added" | "deleted" | "modified" | "renamed";

/** FileKind says what sort of content a file has. */
export type FileKind = "text" | "binary" | "symlink" | "submodule" | "skipped";

/** DiffFile is one file of a diff. Routes name it by its index in the list, since a path need not be valid text. */
export interface DiffFile {
  path: string;
  /** OldPath is set for a renamed file. */
  oldPath?: string;
  change: FileChange;
  kind: FileKind;
  /** OldMode and NewMode are git's, such as "100755". The side on which the file is absent has none. */
  oldMode?: string;
  newMode?: string;
  /** OldID and NewID are git's ids of the content. For a submodule they are its commits. */
  oldId?: string;
  newId?: string;
  added: number;
  removed: number;
  /** Reason says why a skipped file or folder was left out, such as "untracked and over 10 MiB". It has no patch. */
  reason?: string;
  /** Large is set past 20,000 changed lines, or 2 MiB of patch. The patch then comes only from the file's own route. */
  large?: boolean;
  /** Viewed is the user's mark. It lapses when the file changes again. */
  viewed?: boolean;
  /** Patch is the file's part of git's unified patch, with its header. A file that became a link or a submodule, or the reverse, has two parts: its deletion, and then its addition. */
  patch?: string;
}

/** FileVersions is one file of a diff with both its whole texts, for showing more context. The texts are empty unless the file is text, and also if one of them is over 16 MiB. */
export interface FileVersions {
  patch: string;
  oldText: string;
  newText: string;
}

/** Patch is a whole diff as `git apply` takes it, binary files included. It need not be valid text. */
export interface Patch {
  /** Bytes is in base64 in JSON. */
  bytes: string;
}

/** Reviewed says that the user has reviewed a terminal's changes as far as the end of a diff. */
export interface Reviewed {
  diffId: string;
}

/** Settings mirrors config.toml, whose keys are the JSON names. */
export interface Settings {
  enableTerminalAgentHooks: boolean;
  /** HooksExcept lists the agents that are left out. */
  hooksExcept: string[];
  /** HookFolders lists further config folders that get the hooks and the skill, each as AGENT:FOLDER. */
  hookFolders: string[];
  enableAgentSkill: boolean;
  banners: boolean;
  sound: boolean;
  doNotDisturb: boolean;
  /** RemindAfterSeconds of 0 turns the reminder off. */
  remindAfterSeconds: number;
  /** LongCommandSeconds of 0 announces no ordinary command. */
  longCommandSeconds: number;
  /** NotifyCommand is a shell command that reads each Notification as JSON. */
  notifyCommand: string;
  /** Shell is a program, perhaps with arguments; empty means the login shell. */
  shell: string;
  editor: string;
  scrollback: number;
  saveScrollback: boolean;
  autoResume: boolean;
  /** StandbyAfterSeconds of 0 turns standby off. */
  standbyAfterSeconds: number;
  /** SaveHistory keeps each turn's prompt and reply, unless SaveScrollback is off. */
  saveHistory: boolean;
  /** HistoryDays and HistoryMegabytes bound the history and the snapshots of past turns together. */
  historyDays: number;
  historyMegabytes: number;
  /** Theme is system, dark or light. */
  theme: string;
  darkPalette: string;
  lightPalette: string;
  fontFamily: string;
  fontSize: number;
  lineHeight: number;
  /** CursorStyle is block, bar or underline. */
  cursorStyle: string;
  cursorBlink: boolean;
  /** Renderer is auto, webgl or dom. */
  renderer: string;
  copyOnSelect: boolean;
  optionAsMeta: boolean;
  sidebarCollapsed: boolean;
  reviewSideBySide: boolean;
  autoTitle: boolean;
  /** TitleProvider is claude or openai. */
  titleProvider: string;
  titleModel: string;
  titleUrl: string;
  /** TitleKeyVariable names the environment variable that holds the key. */
  titleKeyVariable: string;
  /** TaskAgent names the launcher that the last task had. */
  taskAgent: string;
  /** DismissedHints lists the one-time offers that were answered. */
  dismissedHints: string[];
  /** Keys maps a command to its key, such as "Ctrl+Shift+T"; empty unbinds it. */
  keys: Record<string, string>;
  /** Commands maps a name to a command line for "New task". */
  commands: Record<string, string>;
  /** DarkColors and LightColors hold the user's own colours, which apply over the palette. Each is #rrggbb. */
  darkColors: Record<string, string>;
  lightColors: Record<string, string>;
  /** DarkImport and LightImport hold the palette "imported": its name, and colours like those above. */
  darkImport: Record<string, string>;
  lightImport: Record<string, string>;
}

/** Direction is where a split puts its second pane. */
export type Direction = "right" | "down";

/** Pane is one terminal, or a split into two panes. */
export interface Pane {
  terminalId?: string;
  split?: Direction;
  /** Ratio is the share of the room that First takes. */
  ratio?: number;
  first?: Pane;
  second?: Pane;
}

/** Tab is a tree of panes. It takes its title from its active terminal. */
export interface Tab {
  id: string;
  workspaceId: string;
  root: Pane;
  activeTerminalId: string;
  /** Zoomed shows the active pane alone. */
  zoomed: boolean;
}

/** Layout is every tab, in order. */
export interface Layout {
  tabs: Tab[];
  /** SelectedTabID is the tab that a window shows when it opens. */
  selectedTabId: string;
  /** Reopenable counts the closed tabs that can be opened again. */
  reopenable: number;
}

/** TabChange changes the fields that it holds. */
export interface TabChange {
  /** Index is the tab's new place among all tabs. */
  index?: number;
  /** WorkspaceID moves the tab; empty takes it out of every workspace. */
  workspaceId?: string;
  /** Root rearranges or resizes the panes. It must hold the same terminals. */
  root?: Pane;
  activeTerminalId?: string;
  zoomed?: boolean;
  selected?: boolean;
}

/** Edge is a side of a pane. */
export type Edge = "left" | "right" | "up" | "down";

/** PaneMove moves running terminals between tabs. Each keeps its program, name, mark and workspace. */
export interface PaneMove {
  /** TerminalID is the one pane to move, or else TabID the tab whose panes all move, with their splits. */
  terminalId?: string;
  tabId?: string;
  /** Beside is the terminal that gives up half of its pane, on Side. Without it, the pane becomes a tab. */
  beside?: string;
  side?: Edge;
  /** Index is the new tab's place among all tabs. By default it follows the tab that the pane has left. */
  index?: number;
}

/** NewTask asks for a tab that starts an agent, and gives it a first prompt. */
export interface NewTask {
  /** Text is the first prompt. Without it, Run only starts. */
  text?: string;
  /** Raw lets the agent take a Text that starts with ! or / as a command. */
  raw?: boolean;
  /** Run is the command line that starts the agent. */
  run?: string;
  /** Workspace, Cwd, Cols and Rows are as in NewTerminal. There is no Beside, which settles for a parent if its folder has gone. */
  workspace?: string;
  cwd?: string;
  cols?: number;
  rows?: number;
  /** Branch, if set, puts the tab in a new worktree of Workspace. It and Base are as in NewWorktree. */
  branch?: string;
  base?: string;
}

/** Task is the answer to NewTask. */
export interface Task {
  terminal: Terminal;
  /** MessageID names the message that carries the text. */
  messageId?: string;
  /** Problem says why there is no such message, though the terminal has opened. */
  problem?: string;
}

/** Branches is what a new worktree can check out or start from. Each list has the latest commit first. */
export interface Branches {
  /** Root is that of the checkout. It is empty outside a git repository. */
  root: string;
  /** WorkspaceID names the workspace that a terminal's repository already has. Only the route for a terminal sets it. */
  workspaceId?: string;
  /** Current is the branch that is checked out, or HEAD if none is. It is empty before the first commit. */
  current: string;
  local: string[];
  /** Remote has names such as origin/main. */
  remote: string[];
  tags: string[];
}

/** Terminal is one pty with its status. */
export interface Terminal extends Activity {
  id: string;
  title: string;
  /** Name is the user's own name for the terminal, or empty. */
  name: string;
  cwd: string;
  workspaceId: string;
  tabId: string;
  pid: number;
  cols: number;
  rows: number;
  exited: boolean;
  /** ExitCode counts once Exited is set; death by a signal gives 128 plus its number. */
  exitCode: number;
  /** Brief is set where Heed shows other words than Detail: the same without the agent's labels, and with a file's path relative to Cwd. */
  brief?: string;
  /** Repository names the git repository that Cwd is in, which is the same for all its worktrees. */
  repository?: string;
  /** Ports lists the TCP ports on which the terminal's programs listen, if any. It is a pointer so that terminals can be compared. */
  ports?: Port[];
  /** Host names the terminal's host in what this machine's daemon tells of it, and is empty for this machine. */
  host?: string;
  /** ParentID is the terminal whose agent opened this one, or empty. That terminal may have been closed since. */
  parentId?: string;
  /** Agent is the id of the agent in front, such as "claude", or empty. */
  agent: string;
  agentName: string;
  /** Program is the name of the foreground program. */
  program: string;
  /** Relay names the program, such as ssh, behind which the terminal works somewhere else. Cwd is then only where that was started. */
  relay?: string;
  /** Within names the program, such as vim or script, in whose own terminal the program in front runs. */
  within?: string;
  /** TmuxWindow, such as "2:api", is the window of the local tmux pane whose status this terminal shows. */
  tmuxWindow?: string;
  /** Headless is set for an agent with no interface, such as `claude -p`. */
  headless?: boolean;
  /** Died names a program that the user was typing to, and that a signal or a dropped link ended. It lasts until the shell's next line. */
  died?: string;
  /** Pending is set while a line that Heed is to type waits for the shell's prompt. */
  pending?: boolean;
  /** Running is set when closing would end something other than a shell at its prompt. */
  running: boolean;
  /** StateSince is when State last changed; ChangedAt also moves with the other fields. */
  stateSince: string;
  /** Turn counts the turns begun in this terminal, and Outcome tells how the latest ended. */
  turn: number;
  outcome: Outcome;
  conversationId: string;
  /** Call is absent until the terminal has called the user. */
  call?: Call;
  /** LimitedUntil is set if a usage limit ended the latest turn. It is the minute in which that resets, and may have passed. */
  limitedUntil?: string;
  /** WillContinue is set while Heed is to tell the agent to go on once the limit has reset. */
  willContinue?: boolean;
  /** CannotContinue is set beside WillContinue while a draft or a dialog is in the way, which Heed leaves alone. */
  cannotContinue?: boolean;
  muted: boolean;
  standby: boolean;
  /** Parked counts the messages that wait for this terminal's agent. */
  parked: number;
  /** Changes sums up what the latest turn changed, once it has ended. It is absent if that changed nothing. */
  changes?: DiffStat;
  /** Checkout is the top folder of the git checkout that the latest turn worked in. An agent may have left Cwd for it. */
  checkout?: string;
  /** Comments counts the review comments that have not been sent. */
  comments?: number;
  /** Resume is set while an agent that crashed, or ran before the terminal was restored, has not been resumed. */
  resume?: ResumeOffer;
  /** ResumeDoubt says why Heed is not sure that the agent would start as it did before. Such an offer is never taken up automatically. */
  resumeDoubt?: string;
  /** ResumeWarning says how the resumed agent in front runs otherwise than it did before. It lasts until the agent ends, or resuming is declined. */
  resumeWarning?: string;
  /** Rerun is a command line on offer, until it is run or declined: the one that was running when a restored terminal's programs ended. */
  rerun?: string;
  /** RerunDoubt says why running Rerun only puts it at the prompt, for the user to check. */
  rerunDoubt?: string;
  /** Unsent is set if Rerun is a line that Heed was asked to run and has not, and says why. */
  unsent?: string;
}

/** Port is a TCP port on which a program listens. */
export interface Port {
  port: number;
  /** Address is the IP address, if localhost does not lead there. */
  address?: string;
}

/** ResumeOffer describes the conversation that a restored terminal held. */
export interface ResumeOffer {
  agent: string;
  agentName: string;
  /** Command is what resuming runs, as a shell would show it. */
  command: string;
  /** Exact is false when the conversation's id is unknown and the agent's picker opens. */
  exact: boolean;
  /** CutOff describes the turn or the request that ended with the agent, if there was one. */
  cutOff?: string;
  /** Elsewhere is set if the agent ran in a shell inside the terminal's own. Command is then for the user to run there, and resuming is refused. */
  elsewhere?: boolean;
}

/** ResumeIfSure asks to take up an offer, unless Heed is in doubt about it. */
export interface ResumeIfSure {
  /** Witnessed says that the caller saw the agent run with no launcher, and with the NAME=value pairs in Environ. It counts only for an offer that an earlier Heed saved without those facts. */
  witnessed?: boolean;
  environ?: string[];
  /** Looked says that the caller looked at that agent, and found it in State. Without Witnessed, the offer's line is from then on only put at the prompt. */
  looked?: boolean;
  state?: State;
}

/** NewTerminal asks for a terminal. Every field is optional. */
export interface NewTerminal {
  cwd?: string;
  name?: string;
  /** Workspace is a workspace's id or name. */
  workspace?: string;
  cols?: number;
  rows?: number;
  env?: Record<string, string>;
  /** Command runs in place of the shell. */
  command?: string[];
  /** Run is a command line that the shell runs at its first prompt. */
  run?: string;
  /** Beside is a terminal whose current folder and workspace are the defaults. */
  beside?: string;
  /** Split puts the terminal in a new pane of Beside's tab. */
  split?: Direction;
  /** Parent is the terminal to list it under. Without Beside, its workspace is the default. An agent's request has its own terminal by default. */
  parent?: string;
  /** Conversation is as in NewMessage. */
  conversation?: string;
  /** DesktopEnv holds the caller's DISPLAY and the like. */
  desktopEnv?: Record<string, string>;
}

/** TerminalChange changes the fields that it holds. */
export interface TerminalChange {
  /** Name renames the terminal; empty gives the title back to the program. */
  name?: string;
  muted?: boolean;
  /** Unread marks the terminal as not yet seen, or clears the mark. */
  unread?: boolean;
}

/** Text is what a terminal shows, without colours. */
export interface Text {
  lines: string[];
}

/** Appearance lets the daemon answer colour and size queries for the window. */
export interface Appearance {
  /** Colours are #rrggbb; Palette holds the first 16, or up to 256, of which an empty one is the standard one. */
  foreground: string;
  background: string;
  cursor: string;
  palette: string[];
  /** CellWidth and CellHeight are in pixels. */
  cellWidth: number;
  cellHeight: number;
  /** Renderer is what the window draws with: webgl or dom. */
  renderer?: string;
}

/** FileList holds paths as a terminal printed them. */
export interface FileList {
  paths: string[];
}

/** FileLocation is a place to open in the user's editor. */
export interface FileLocation {
  /** Path is absolute, starts with ~, or is relative to the terminal's folder. */
  path: string;
  line?: number;
  column?: number;
}

/** ThemeImport asks for the colours of a Ghostty theme. */
export interface ThemeImport {
  /** Source is the absolute path of a theme or a config, or an installed theme's name. Empty means Ghostty's own config. */
  source: string;
  /** For is dark or light. Empty leaves that to the theme's background. */
  for?: string;
}

/** ImportedTheme is a palette that an import has chosen. */
export interface ImportedTheme {
  name: string;
  /** For is dark or light. */
  for: string;
  /** OwnColors counts the user's own colours, which still apply over it. */
  ownColors: number;
}

/** Upload is the one message that a client sends on the WebSocket GET /api/hosts/{name}/upload. The daemon then sends steps, until one has Paths or Error. Hanging up cancels it. */
export interface Upload {
  /** Paths are absolute, and name files on this machine. */
  paths?: string[];
  /** Picture is a PNG file in base64, which is copied after them. */
  picture?: string;
}

/** UploadStep tells how an Upload stands. */
export interface UploadStep {
  /** Done counts the bytes that the host has taken, of Total in all the files. */
  done: number;
  total: number;
  /** Paths says where the files are on the host, in the order in which they were given. */
  paths?: string[];
  error?: string;
}

/** NewForward asks for a Forward. Asking again gives the same one. */
export interface NewForward {
  terminalId: string;
  port: number;
}

/** HostEdit asks to open a file that a host's terminal names. */
export interface HostEdit extends FileLocation {
  terminalId: string;
}

/** PaneEdit asks for an editor that runs in a terminal. */
export interface PaneEdit extends FileLocation {
  /** Editor is the viewer's own, such as "nvim". It is used if the user has named none on this machine. */
  editor?: string;
}

/** Edited tells where a file was opened. */
export interface Edited {
  /** TerminalID is the editor's new terminal, which nothing has selected. It is empty if the editor has a window. */
  terminalId?: string;
}

/** RollUp is the most urgent status among a workspace's terminals. */
export type RollUp = "needs_input" | "failed" | "blocked" | "finished" | "working" | "done";

/** Workspace is a name and a folder. */
export interface Workspace {
  id: string;
  name: string;
  /** Folder is as the user named it, so it may lead through symbolic links. */
  folder: string;
  /** Branch is empty outside a git repository. */
  branch: string;
  status: RollUp;
  /** ParentID is set on a worktree, and names its repository's workspace. */
  parentId: string;
  /** Setup is a command line that runs in each new worktree. */
  setup: string;
  /** Worktree is the root of the worktree that Heed made for this workspace, if it made one. */
  worktree?: string;
  /** Target is set on a worktree, whoever made it, and names the branch that it is to be merged into. */
  target?: string;
  /** Ahead counts the worktree's commits that Target lacks. */
  ahead?: number;
  /** Merged says that the worktree has made commits, and that Target has them all, merged or squashed. */
  merged?: boolean;
  /** MergingID is this workspace's id, or that of one of its OtherWorktrees, while that one is being merged. Other changes to the repository's worktrees wait meanwhile. */
  mergingId?: string;
  /** OtherWorktrees is set on one workspace of a repository that has any. It is a pointer so that workspaces can be compared. */
  otherWorktrees?: OtherWorktree[];
}

/** NewWorkspace asks for a workspace, by its Folder or FromTerminal. */
export interface NewWorkspace {
  name?: string;
  folder?: string;
  /** FromTerminal takes that terminal's git root, or else its folder, and moves its tab there. */
  fromTerminal?: string;
}

/** WorkspaceChange changes the fields that it holds. */
export interface WorkspaceChange {
  name?: string;
  setup?: string;
}

/** NewWorktree asks for a branch, a worktree with its own workspace, and a terminal in it. */
export interface NewWorktree {
  /** Branch is a local branch, a remote's, or a new one. A tag or a commit's id is checked out with no branch. */
  branch: string;
  /** Base is the branch, tag or commit that a new branch starts from. With it, Branch must be new. */
  base?: string;
  /** Run is a command line that starts after the set-up command. */
  run?: string;
  desktopEnv?: Record<string, string>;
}

/** Worktree is the answer to NewWorktree. */
export interface Worktree {
  workspace: Workspace;
  terminal: Terminal;
}

/** UnsavedWork is what removing a worktree would put at risk. */
export interface UnsavedWork {
  /** Uncommitted lists changed and untracked files. */
  uncommitted: string[];
  /** Unmerged lists the subjects of commits that the repository's own branch lacks. */
  unmerged: string[];
}

/** Phase is how a terminal spent a stretch of time. */
export type Phase = "working" | "waiting" | "idle";

/** Span is one stretch of a timeline. It lasts until the next one starts. */
export interface Span {
  phase: Phase;
  start: string;
}

/** Glance is what the dashboard shows of a terminal, beyond its Terminal. */
export interface Glance {
  terminalId: string;
  branch: string;
  /** Words is the whole request while the terminal is blocked, and the last reply while it is idle, if its agent has told them. */
  words?: string;
  /** Detail is the terminal's as Words was read. Once that has changed, Words is out of date. */
  detail?: string;
  /** LastLines holds the last lines of the screen that have text, without an agent's prompt box and key hints. */
  lastLines: string[];
  timeline: Span[];
}

/** MarkRules lists the marks, most urgent first. A terminal has the first one that fits it. */
export const MarkRules: readonly MarkRule[] = [
  { mark: "needs_input", attention: "needs_input" },
  { mark: "failed", attention: "failed" },
  { mark: "blocked", state: "blocked" },
  { mark: "finished", attention: "finished" },
  { mark: "working", state: "working" },
  { mark: "done" },
];
