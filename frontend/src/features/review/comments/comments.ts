import { computed, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { messageOf } from "../../../model/host/client";
import type { Host } from "../../../model/host/host";
import { type Comment, MaxCommentSize, type Message } from "../../../model/types";
import type { Drafts } from "../../../model/window/drafts";
import { useHost, useWindow } from "../../../ui/context";

/** How long typing may pause before the comment is stored. */
const SAVE_MS = 300;

export type Lines = Omit<Comment, "id" | "text">;

/** A comment, or the box for a new one, as the diff places it. */
export interface Note extends Lines {
  key: string;
}

/** One terminal's comments. The daemon gets each while it is typed, so that no way of leaving the box loses one. */
export class Comments {
  /** Includes the one that is being written. */
  readonly list = signal<Comment[]>([]);
  /** Changes when a comment comes or goes, and not with each key, which would redraw the diff. */
  private readonly ids = computed(() => this.list.value.map(({ id }) => id).join());
  readonly editedId = signal("");
  readonly failure = signal("");
  /** Why no box has opened. It stands in for the box, since the comment's letters may be on their way. */
  readonly refusal = signal("");
  readonly sending = signal(false);
  /** The message that the comments last left in, until the turn after the one that answers it. */
  readonly sent = signal<Message | undefined>(undefined);

  /** The ids of the comments whose changes the daemon does not have yet. */
  private readonly unsaved = new Set<string>();
  private requests: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly host: Host,
    readonly terminalId: string,
    private readonly drafts: Drafts,
  ) {
    // The panel may have closed by the time that the link is back.
    computed(() => host.isLinked).subscribe((isLinked) => isLinked && void this.save());
    let turn = host.terminals.peek().get(terminalId)?.turn;
    host.listen(({ message }) => {
      const sent = this.sent.peek();
      if (message && message.id === sent?.id) this.sent.value = message;
      const before = turn;
      turn = host.terminals.peek().get(terminalId)?.turn;
      if (turn !== before && sent?.outcome && sent.receipt !== "failed") this.sent.value = undefined;
    });
  }

  get written(): Comment[] {
    return this.list.value.filter(hasText);
  }

  notesIn(root: string): Note[] {
    void this.ids.value;
    const inRoot = this.list.peek().filter((comment) => comment.root === root);
    return inRoot.map(({ id, text: _, ...lines }) => ({ ...lines, key: id }));
  }

  /** Opens a box under some lines, or the comment that they have already. */
  begin(lines: Lines): void {
    if (!this.host.terminal(this.terminalId)) {
      this.refusal.value = "This tab is closed, so a comment would reach no agent.";
    } else if (new Blob([lines.quote]).size > MaxCommentSize) {
      this.refusal.value = `A comment can quote ${MaxCommentSize / 1024} KiB. Select fewer lines.`;
    } else {
      this.finish();
      const comment = this.list.value.find((other) => isOn(other, lines)) ?? { ...lines, id: newId(), text: "" };
      this.list.value = [...new Set([...this.list.value, comment])];
      this.editedId.value = comment.id;
      if (this.sent.value?.receipt !== "parked") this.sent.value = undefined;
      this.failure.value = "";
    }
  }

  edit(id: string): void {
    this.finish();
    this.editedId.value = id;
  }

  type(id: string, text: string): void {
    this.list.value = this.list.value.map((comment) => (comment.id === id ? { ...comment, text } : comment));
    this.unsaved.add(id);
    this.noteUnsaved();
    this.timer ??= setTimeout(() => this.save(), SAVE_MS);
  }

  /** Closes the box, or its refusal. A comment with no text goes. */
  finish(): void {
    this.refusal.value = "";
    this.editedId.value = "";
    this.list.value = this.written;
    void this.save();
  }

  remove(id: string): void {
    this.type(id, "");
    this.finish();
  }

  async send(): Promise<void> {
    this.finish();
    if (this.sending.value || this.written.length === 0) return;
    this.sending.value = true;
    this.failure.value = "";
    await this.inTurn(async () => {
      await this.storeUnsaved();
      const message = await this.host.client.call<Message>("POST", this.route("/send"));
      this.sent.value = message;
      // Its next receipt may have overtaken the answer.
      this.sent.value = await this.host.client.message(message.id).catch(() => message);
      await this.fetch();
    });
    this.sending.value = false;
  }

  /** Takes in what other windows did, and what came back from a message that failed. */
  load(): Promise<unknown> {
    return this.inTurn(() => this.storeUnsaved().then(() => this.fetch()));
  }

  private async fetch(): Promise<void> {
    const stored = await this.host.client.call<Comment[]>("GET", this.route(""));
    const isOurs = ({ id }: Comment) => this.unsaved.has(id) || id === this.editedId.value;
    const byId = new Map(stored.filter(({ id }) => !this.unsaved.has(id)).map((comment) => [comment.id, comment]));
    for (const comment of this.list.value.filter(isOurs)) byId.set(comment.id, comment);
    this.list.value = [...byId.values()];
  }

  private async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.unsaved.size > 0) await this.inTurn(() => this.storeUnsaved());
  }

  private async storeUnsaved(): Promise<void> {
    const { client } = this.host;
    for (const id of [...this.unsaved]) {
      const find = () => this.written.find((comment) => comment.id === id);
      const comment = find();
      await client.call(comment ? "PUT" : "DELETE", this.route(`/${id}`), comment);
      if (find() === comment) this.unsaved.delete(id);
      this.noteUnsaved();
      this.failure.value = "";
    }
  }

  /** A link may stay down for long, and whatever would lose these meanwhile has to ask. */
  private noteUnsaved(): void {
    const texts = this.written.filter(({ id }) => this.unsaved.has(id)).map(({ text }) => text);
    if (this.host.name) this.drafts.setComments(this.terminalId, texts);
  }

  /** One request at a time, so that a comment is stored before it is sent, and an older text never wins. */
  private inTurn(request: () => Promise<void>): Promise<unknown> {
    this.requests = this.requests.then(request).catch((error: unknown) => {
      this.failure.value = messageOf(error);
    });
    return this.requests;
  }

  private route(rest: string): string {
    return `terminals/${this.terminalId}/comments${rest}`;
  }
}

function hasText({ text }: Comment): boolean {
  return text.trim() !== "";
}

function isOn(comment: Comment, lines: Lines): boolean {
  return (["root", "path", "side", "startLine", "quote"] as const).every((key) => comment[key] === lines[key]);
}

/** The page is no secure context everywhere, and then lacks randomUUID. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** They outlast the panel, with any text that could not be stored yet. */
const byHost = new WeakMap<Host, Map<string, Comments>>();

export function useComments(terminalId: string): Comments {
  const host = useHost();
  const { drafts } = useWindow();
  const byTerminal = byHost.get(host) ?? new Map<string, Comments>();
  byHost.set(host, byTerminal);
  const comments = byTerminal.get(terminalId) ?? new Comments(host, terminalId, drafts);
  byTerminal.set(terminalId, comments);
  const terminal = host.terminal(terminalId);
  const isReachable = host.isConnected && terminal !== undefined;
  useEffect(() => {
    if (isReachable) void comments.load();
  }, [comments, isReachable, terminal?.comments]);
  // A box that stayed open would take the keyboard when its terminal is shown again.
  useEffect(() => () => comments.finish(), [comments]);
  return comments;
}
