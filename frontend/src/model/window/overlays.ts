import { signal } from "@preact/signals";
import { messageOf, outdatedHost } from "../host/client";
import type { Host } from "../host/host";
import type { Contents } from "../host/hosts";
import type { Event, SetupAction, Terminal, Workspace } from "../types";

export interface Section {
  heading?: string;
  items: string[];
}

export interface Question {
  title: string;
  warning?: string;
  body: string;
  sections?: Section[];
  notes?: string[];
  action: string;
  /** The action ends or deletes something, so Cancel has the keyboard. */
  danger?: boolean;
  /** What Heed is busy with. Meanwhile the action cannot be chosen. */
  progress?: string;
  /** Replaces "Cancel" where closing the dialog stops nothing. */
  dismiss?: string;
}

export interface TextRequest {
  title: string;
  label: string;
  value?: string;
  placeholder?: string;
  help?: string;
  /** Shift+Enter starts a new line. */
  multiline?: boolean;
  action: string;
  /** The dialog stays open with the text and the reason if this fails. Closing it aborts the signal. */
  submit(text: string, signal: AbortSignal): Promise<unknown>;
}

/** How the "New task" box opens. */
export interface TaskRequest {
  host: Host;
  inWorktree: boolean;
  /** Without it, the task starts beside the active terminal. */
  workspaceId?: string;
  /** Why the last try failed. */
  failure?: string;
}

export interface Choice<Value = unknown> {
  label: string;
  value: Value;
  detail?: string;
  /** More phrases that find it, with commas between them. They are not shown. */
  alsoCalled?: string;
  /** Listed only once the user has typed for it. */
  onRequest?: boolean;
  /** Found by its words, but it cannot be chosen now. */
  unavailable?: boolean;
  keys?: string;
  /** Shows this terminal's dot. */
  terminal?: Terminal;
}

export interface MenuItem {
  label: string;
  keys?: string;
  run(): unknown;
}

/** Groups of items, with a rule between them. */
export type Menu = MenuItem[][];

export type Overlay =
  | { kind: "question"; question: Question; agree(): void }
  | { kind: "text"; request: TextRequest }
  | { kind: "task"; request: TaskRequest }
  | { kind: "merge"; host: Host; worktree: Pick<Workspace, "id" | "name"> }
  | { kind: "host"; action: SetupAction; name: string }
  | { kind: "folder"; hostName: string; choose(path: string): void }
  | { kind: "picker"; title: string; choices: Choice[]; empty: string; choose(choice: Choice): void }
  | { kind: "menu"; x: number; y: number; menu: Menu };

interface Toast {
  text: string;
  failed: boolean;
  /** The terminal whose offer to resume or run again could not be taken up. */
  offerId?: string;
  /** The host that is too old for what failed. */
  outdatedHost?: string;
}

/** How long a passing message stays: a failure names its cause, which takes a while to read. */
const REMARK_MS = 3000;
const FAILURE_MS = 20_000;

function hasOffer(terminal: Terminal | undefined): boolean {
  return Boolean(terminal?.resume || terminal?.rerun);
}

/** The one dialog, picker or menu that is open, and the one passing message. */
export class Overlays {
  readonly current = signal<(Overlay & { serial: number }) | undefined>(undefined);
  readonly toast = signal<Toast | undefined>(undefined);
  private onClose: (() => void) | undefined;
  private toastTimer: ReturnType<typeof setTimeout> | undefined;
  private serial = 0;

  async confirm(question: Question): Promise<boolean> {
    let agreed = false;
    await this.open({ kind: "question", question, agree: () => (agreed = true) });
    return agreed;
  }

  /** Shows a question's progress until work ends, and gives false at once if the user leaves it before. */
  async showDuring(question: Question, work: Promise<unknown>): Promise<boolean> {
    const left = this.open({ kind: "question", question, agree() {} }).then(() => false);
    const shown = this.current.peek();
    await Promise.race([left, work.catch(() => {})]);
    if (this.current.peek() !== shown) return false;
    this.close();
    return true;
  }

  ask(request: TextRequest): Promise<void> {
    return this.open({ kind: "text", request });
  }

  task(request: TaskRequest): void {
    void this.open({ kind: "task", request });
  }

  merge(host: Host, worktree: Pick<Workspace, "id" | "name">): void {
    void this.open({ kind: "merge", host, worktree });
  }

  /** A host that is to be added has no name yet. */
  setUpHost(action: SetupAction, name = ""): void {
    void this.open({ kind: "host", action, name });
  }

  /** Gives the absolute path of a folder on another machine, or an empty one if the user chose none. */
  async pickFolder(hostName: string): Promise<string> {
    let chosen = "";
    await this.open({ kind: "folder", hostName, choose: (path) => (chosen = path) });
    return chosen;
  }

  async pick<Value>(title: string, choices: Choice<Value>[], empty = "Nothing matches."): Promise<Value | undefined> {
    let chosen: Choice<Value> | undefined;
    await this.open({ kind: "picker", title, choices, empty, choose: (choice) => (chosen = choice as Choice<Value>) });
    return chosen?.value;
  }

  menu(x: number, y: number, menu: Menu): void {
    void this.open({ kind: "menu", x, y, menu: menu.filter((group) => group.length > 0) });
  }

  close(): void {
    this.current.value = undefined;
    this.onClose?.();
  }

  say(text: string): void {
    this.showToast({ text, failed: false });
  }

  fail(error: unknown, offerId?: string): void {
    this.showToast({ text: messageOf(error), failed: true, offerId, outdatedHost: outdatedHost(error) });
  }

  /** Takes down the failure of a terminal's offer, which no longer holds. */
  withdrawFailure(offerId: string): void {
    if (this.toast.peek()?.offerId === offerId) this.toast.value = undefined;
  }

  /** An offer also ends when the user declines it, or runs its line by hand. */
  follow({ terminal }: Event, before: Contents): void {
    if (!terminal || hasOffer(terminal)) return;
    if (hasOffer(before.terminals.get(terminal.id))) this.withdrawFailure(terminal.id);
  }

  private showToast(toast: Toast): void {
    clearTimeout(this.toastTimer);
    this.toast.value = toast;
    this.toastTimer = setTimeout(() => (this.toast.value = undefined), toast.failed ? FAILURE_MS : REMARK_MS);
  }

  private open(overlay: Overlay): Promise<void> {
    this.onClose?.();
    this.current.value = { ...overlay, serial: ++this.serial };
    return new Promise((resolve) => (this.onClose = resolve));
  }
}
