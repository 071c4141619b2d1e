import { computed, signal } from "@preact/signals";
import type { Hosts } from "../host/hosts";

/** The page gives its session storage, which outlasts a reload and a crash, and puts no prompt on the disk. */
export interface DraftStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

const KEY = "drafts";
const TASK_KEY = "task";

/** Messages begun and not yet sent, by terminal. A draft goes when its terminal does. */
export class Drafts {
  private readonly all = signal<Record<string, string>>({});
  /** The text of the "New task" box. */
  readonly task = signal("");
  /** The texts of review comments that a host has not stored yet, by terminal. */
  private readonly comments = signal<Record<string, string[]>>({});
  readonly exist = computed(
    () =>
      Object.keys(this.all.value).length > 0 ||
      this.task.value.trim() !== "" ||
      Object.values(this.comments.value).some((texts) => texts.length > 0),
  );

  constructor(
    private readonly hosts: Hosts,
    private readonly storage: DraftStorage,
  ) {
    this.task.value = storage.getItem(TASK_KEY) ?? "";
    try {
      this.all.value = JSON.parse(storage.getItem(KEY) ?? "{}") as Record<string, string>;
    } catch {
      // What cannot be read is replaced at the next snapshot.
    }
    hosts.listen(({ type, terminalId }) => {
      if (type === "snapshot" || type === "closed") this.keep(this.all.value, terminalId);
      if (type === "closed" && terminalId && terminalId in this.comments.peek()) this.setComments(terminalId, []);
    });
  }

  of(terminalId: string): string {
    return this.all.value[terminalId] ?? "";
  }

  /** Empty text drops the draft. */
  set(terminalId: string, text: string): void {
    this.keep({ ...this.all.value, [terminalId]: text });
  }

  commentsOf(terminalId: string): string[] {
    return this.comments.value[terminalId] ?? [];
  }

  setComments(terminalId: string, texts: string[]): void {
    this.comments.value = { ...this.comments.peek(), [terminalId]: texts };
  }

  setTask(text: string): void {
    this.task.value = text;
    this.store(TASK_KEY, text);
  }

  /** Stores those of the drafts that have text and a terminal. After a reload, that may be on a host not yet heard from. */
  private keep(drafts: Record<string, string>, closedId?: string): void {
    const isAllKnown = this.hosts.all.value.every((host) => host.daemon.value);
    const mayCome = (id: string) => !isAllKnown && id !== closedId;
    const terminals = this.hosts.terminals.value;
    const alive = Object.entries(drafts).filter(([id, text]) => text !== "" && (terminals.has(id) || mayCome(id)));
    this.all.value = Object.fromEntries(alive);
    this.store(KEY, JSON.stringify(this.all.value));
  }

  private store(key: string, value: string): void {
    try {
      this.storage.setItem(key, value);
    } catch {
      // A draft of several megabytes does not fit. The page still has it, and an older text must not come back.
      this.storage.removeItem(key);
    }
  }
}
