import { onHost } from "../describe";
import type * as api from "../types";
import { Subprotocol, TokenSubprotocol } from "../types";
import { checkedList, isHookStatus } from "./checked";
import { FOR_ALL_HOSTS, FOR_ONE_HOST, Slots } from "./slots";

/** The program that a view expects, and the names of its new and its previous socket. backend/api/attach.go says more. */
export interface AttachRequest {
  pid: number;
  connection: string;
  after: string;
  screenFirst: number;
  /** This is for a host's terminal. */
  from?: string;
}

/** A request that only reads is made again if a restart or a crash cuts it off. No other is ever sent twice. */
const READ_ATTEMPTS = 3;
const UNAVAILABLE = 503;
/** The local daemon answers so for a host that it cannot reach, and names that host. */
const BAD_GATEWAY = 502;
const CUT_OFF =
  "The daemon went away before it answered. It may have done this all the same, so look before you try again.";

/** The page's one way to a daemon: a method for each route that it uses. */
export class Client {
  private access: api.PageAccess | undefined;
  private changes: Promise<unknown> = Promise.resolve();
  /** This machine's client holds those that all hosts share. */
  private readonly slots: Slots;

  /** A host's client goes through the local daemon, with the access that the local client has at the time. */
  constructor(private readonly remote?: { name: string; through: Client }) {
    this.slots = new Slots(remote ? FOR_ONE_HOST : FOR_ALL_HOSTS);
  }

  use(access: api.PageAccess): void {
    this.access = access;
  }

  events = () => this.socket("events");
  attach = (id: string, request: AttachRequest) =>
    this.socket(`terminals/${id}/attach?${new URLSearchParams(Object.entries(request))}`);

  daemon = () => this.call<api.DaemonInfo>("GET", "daemon");
  daemonLosses = () => this.call<api.Account>("GET", "daemon/losses");
  doctor = (version: string) => this.call<api.Check[]>("POST", `doctor?version=${encodeURIComponent(version)}`);
  setAppearance = (body: api.Appearance) => this.call("PUT", "appearance", body);
  changeSettings = (body: Partial<api.Settings>) => this.changeInOrder("settings", body);
  importTheme = (body: api.ThemeImport) => this.call<api.ImportedTheme[]>("POST", "themes/import", body);
  problems = () => this.call<api.Problem[]>("GET", "problems");
  dismissProblem = (id: string) => this.call("DELETE", `problems/${encodeURIComponent(id)}`);
  hooks = () => this.hookStatuses("GET", "hooks");
  syncHooks = () => this.hookStatuses("POST", "hooks/sync");
  syncSkill = () => this.hookStatuses("POST", "skill/sync");
  testNotifications = () => this.call<api.Check[]>("POST", "notifications/test");
  testTitle = () => this.call<api.Check>("POST", "titles/test");

  terminals = () => this.call<api.Terminal[]>("GET", "terminals");
  newTerminal = (body: api.NewTerminal) => this.call<api.Terminal>("POST", "terminals", body);
  changeTerminal = (id: string, body: api.TerminalChange) => this.call("PATCH", `terminals/${id}`, body);
  terminalLosses = (id: string) => this.call<api.Account>("GET", `terminals/${id}/losses`);
  closeTerminal = (id: string, token: string) => this.call("DELETE", `terminals/${id}?confirmed=${token}`);
  resume = (id: string) => this.call("POST", `terminals/${id}/resume`);
  resumeIfSure = (id: string) => this.call("POST", `terminals/${id}/resume-if-sure`);
  declineResume = (id: string) => this.call("DELETE", `terminals/${id}/resume`);
  rerun = (id: string) => this.call("POST", `terminals/${id}/rerun`);
  declineRerun = (id: string) => this.call("DELETE", `terminals/${id}/rerun`);
  continueAtReset = (id: string) => this.call<api.Message>("PUT", `terminals/${id}/continue`);
  cancelContinuing = (id: string) => this.call("DELETE", `terminals/${id}/continue`);
  findFiles = (id: string, body: api.FileList) => this.call<api.FileList>("POST", `terminals/${id}/files`, body);
  edit = (id: string, body: api.FileLocation) => this.call("POST", `terminals/${id}/edit`, body);

  changeTab = (id: string, body: api.TabChange) => this.changeInOrder(`tabs/${id}`, body);
  tabLosses = (id: string) => this.call<api.Account>("GET", `tabs/${id}/losses`);
  closeTab = (id: string, token: string) => this.call("DELETE", `tabs/${id}?confirmed=${token}`);
  movePanes = (body: api.PaneMove) => this.inOrder(() => this.call<api.Tab>("POST", "panes/move", body));
  reopenTab = () => this.call<api.Terminal>("POST", "tabs/reopen");

  newWorkspace = (body: api.NewWorkspace) => this.call<api.Workspace>("POST", "workspaces", body);
  changeWorkspace = (id: string, body: api.WorkspaceChange) => this.call("PATCH", `workspaces/${id}`, body);
  removeWorkspace = (id: string) => this.call("DELETE", `workspaces/${id}`);
  newWorktree = (id: string, body: api.NewWorktree, signal: AbortSignal) =>
    this.call<api.Worktree>("POST", `workspaces/${id}/worktrees`, body, signal);
  worktreeLosses = (id: string, signal: AbortSignal) =>
    this.call<api.Account>("GET", `workspaces/${id}/losses`, undefined, signal);
  removeConfirmedWorktree = (id: string, token: string) =>
    this.call("DELETE", `workspaces/${id}/worktree?confirmed=${token}`);
  launchers = () => this.call<api.Launcher[]>("GET", "launchers");
  glances = () => this.call<api.Glance[]>("GET", "glances");

  messages = (id: string) => this.call<api.Message[]>("GET", `terminals/${id}/messages`);
  sendMessage = (id: string, body: api.NewMessage) => this.call<api.Message>("POST", `terminals/${id}/messages`, body);
  message = (id: string) => this.call<api.Message>("GET", `messages/${id}`);
  editMessage = (id: string, body: api.NewMessage) => this.call<api.Message>("PATCH", `messages/${id}`, body);
  holdMessage = (id: string, held: boolean) => this.call(held ? "PUT" : "DELETE", `messages/${id}/hold`);
  releaseMessage = (id: string) => this.call("POST", `messages/${id}/release`);
  dismissMessage = (id: string) => this.call("POST", `messages/${id}/dismiss`);
  cancelMessage = (id: string) => this.call("DELETE", `messages/${id}`);

  /** These answers take the place of a host's events, which every part of the page reads. */
  private async hookStatuses(method: string, route: string): Promise<api.HookStatus[]> {
    return checkedList(await this.call(method, route), isHookStatus, this.remote?.name ?? "");
  }

  private changeInOrder(route: string, body: object): Promise<void> {
    return this.inOrder(() => this.call("PATCH", route, body));
  }

  /** One at a time: a quick run of changes to the same thing must end on the last. */
  private inOrder<Result>(request: () => Promise<Result>): Promise<Result> {
    const change = this.changes.then(request);
    this.changes = change.catch(() => {});
    return change;
  }

  private inTurn(request: () => Promise<Answer>): Promise<Answer> {
    const { remote } = this;
    return remote ? this.slots.run(() => remote.through.slots.run(request)) : request();
  }

  private granted(): api.PageAccess {
    if (this.remote) return this.remote.through.granted();
    if (!this.access) throw new Error("The daemon is not running.");
    return this.access;
  }

  /** Routes hold ids and tokens that a host chose. With "../" in one, a request would reach this machine's daemon. */
  private address(route: string): string {
    const { remote } = this;
    const prefix = `${this.granted().url}/api/${remote ? `hosts/${encodeURIComponent(remote.name)}/api/` : ""}`;
    const { href } = new URL(prefix + route);
    if (remote && !href.startsWith(prefix)) throw new Error(onHost(remote.name, "It gave an id that Heed cannot use."));
    return href;
  }

  socket(route: string): WebSocket {
    const protocols = [Subprotocol, TokenSubprotocol + this.granted().token];
    const socket = new WebSocket(this.address(route).replace(/^http/, "ws"), protocols);
    socket.binaryType = "arraybuffer";
    return socket;
  }

  /** Features that few people open keep their routes with themselves, and call this. */
  async call<Result = void>(method: string, route: string, body?: object, signal?: AbortSignal): Promise<Result> {
    const url = this.address(route);
    const host = this.remote?.name;
    const headers = { Authorization: `Bearer ${this.granted().token}`, "Content-Type": "application/json" };
    // A redirect would carry the token to wherever a host points.
    const redirect = host ? "error" : "follow";
    const request: RequestInit = { method, signal, headers, redirect, body: body && JSON.stringify(body) };
    const reads = method === "GET";
    let answer: Answer | undefined;
    for (let left = reads ? READ_ATTEMPTS : 1; left > 0 && (!answer || answer.status === UNAVAILABLE); left--) {
      answer = await this.inTurn(() => ask(url, request)).catch(() => undefined);
    }
    if (!answer) throw new Error(onHost(host, reads ? "The daemon did not answer." : CUT_OFF));
    if (answer.ok) return answer.body as Result;
    const reason = (answer.body as api.Failure | undefined)?.error;
    const { status } = answer;
    throw new Refusal(status, typeof reason === "string" ? reason : `The daemon answered with status ${status}.`, host);
  }
}

interface Answer {
  ok: boolean;
  status: number;
  body: unknown;
}

/** Rejects unless the whole answer arrives. */
async function ask(url: string, request: RequestInit): Promise<Answer> {
  const response = await fetch(url, request);
  const isJSON = response.headers.get("Content-Type")?.startsWith("application/json");
  return { ok: response.ok, status: response.status, body: isJSON ? await response.json() : undefined };
}

/** The daemon's answer to a request that it did not carry out. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    private readonly reason: string,
    /** The host that refused, unless this machine did. */
    readonly host?: string,
  ) {
    // This machine's daemon starts a failure of the link with the name, which a sentence would give a capital.
    super(host && status === BAD_GATEWAY && reason.startsWith(host) ? `The host ${reason}` : onHost(host, reason));
    if (host && this.isUnknownRoute) this.message = `Heed on ${host} is too old for this. Update it first.`;
  }

  /** Whether the daemon is older than the route. */
  get isUnknownRoute(): boolean {
    return this.status === 404 && this.reason.startsWith("this daemon has no route");
  }

  /** Whether restarting this machine's daemon would help. */
  get isDaemonOld(): boolean {
    return this.isUnknownRoute && !this.host;
  }
}

/** The host that an update would let do what it has refused, if any. */
export function outdatedHost(error: unknown): string | undefined {
  return error instanceof Refusal && error.isUnknownRoute ? error.host : undefined;
}

/** Wails rejects with a string, everything else with an Error. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
