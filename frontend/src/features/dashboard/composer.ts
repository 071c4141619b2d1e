import { signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Client, Refusal } from "../../model/host/client";
import type { Message } from "../../model/types";
import type { WindowState } from "../../model/window/state";
import { useHost, useWindow } from "../../ui/context";

const BAD_REQUEST = 400;

interface Edit {
  message: Message;
  text: string;
  /** The request that keeps the old text from being sent, whatever becomes of this box. It is made at the first change. */
  holding?: Promise<unknown>;
}

/** The text in one terminal's message box: its draft, or a parked message that is open for editing. */
export class Composer {
  private readonly edit = signal<Edit | undefined>(undefined);
  /** The text that the daemon last took for a command to the agent, which goes only once the user says so. */
  private readonly command = signal("");

  constructor(
    private readonly client: Client,
    private readonly win: WindowState,
    private readonly terminalId: string,
  ) {}

  get editedId(): string | undefined {
    return this.edit.value?.message.id;
  }

  get text(): string {
    return this.edit.value?.text ?? this.draft;
  }

  get holdsCommand(): boolean {
    return this.text !== "" && this.text === this.command.value;
  }

  private get draft(): string {
    return this.win.drafts.of(this.terminalId);
  }

  type(text: string): void {
    const edit = this.edit.value;
    if (edit) this.edit.value = { ...edit, text, holding: edit.holding ?? this.hold(edit.message.id, true) };
    else this.win.drafts.set(this.terminalId, text);
  }

  addToDraft(text: string): void {
    this.win.drafts.set(this.terminalId, [this.draft, text].filter(Boolean).join("\n"));
  }

  async beginEdit(listed: Message): Promise<void> {
    if (listed.id === this.editedId) return;
    const { win, client } = this;
    this.abandonEdit();
    win.editedMessageId.value = listed.id;
    try {
      const message = listed.truncated ? await client.message(listed.id) : listed;
      if (win.editedMessageId.value === listed.id) this.edit.value = { message, text: message.text };
    } catch (error) {
      this.endEdit();
      throw error;
    }
  }

  endEdit(): void {
    this.edit.value = undefined;
    this.win.editedMessageId.value = "";
  }

  /** Leaves the message as it was: free to go, unless an earlier edit had put it on hold. */
  takeBackEdit(): void {
    const edit = this.edit.value;
    if (!edit?.message.onHold) void edit?.holding?.then(() => this.hold(edit.message.id, false));
    this.endEdit();
  }

  /** Ends an edit that the user has neither saved nor taken back. What they wrote goes into the draft, and the message waits. */
  abandonEdit(): void {
    const edit = this.edit.value;
    if (!edit || edit.text === edit.message.text) {
      this.takeBackEdit();
      return;
    }
    this.addToDraft(edit.text);
    this.endEdit();
  }

  async submit({ raw }: { raw: boolean }): Promise<void> {
    const { text, editedId } = this;
    if (!text.trim()) return;
    try {
      await (editedId ? this.save(editedId, text, raw) : this.send(text, raw));
      this.command.value = "";
    } catch (error) {
      const refused = error instanceof Refusal && error.status === BAD_REQUEST;
      if (!refused || !error.message.includes("--raw")) throw error;
      this.command.value = text;
    }
  }

  /** A refusal means that the message has gone, which the list shows, or that the daemon is an older one. */
  private hold(id: string, held: boolean): Promise<unknown> {
    return this.client.holdMessage(id, held).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }

  private async save(id: string, text: string, raw: boolean): Promise<void> {
    await this.edit.value?.holding;
    await this.client.editMessage(id, { text, raw });
    if (this.editedId === id) this.endEdit();
  }

  private async send(text: string, raw: boolean): Promise<void> {
    await this.client.sendMessage(this.terminalId, { text, raw });
    // Whatever was typed meanwhile is the start of the next message.
    this.win.drafts.set(this.terminalId, this.draft.replace(text, ""));
  }
}

/** An edit ends with the box, with the page, and when its message is no longer among the parked ones. */
export function useComposer(terminalId: string, messages: Message[]): Composer {
  const { client } = useHost();
  const win = useWindow();
  const composer = useMemo(() => new Composer(client, win, terminalId), [client, win, terminalId]);
  useLayoutEffect(() => {
    const abandon = () => composer.abandonEdit();
    window.addEventListener("pagehide", abandon);
    return () => {
      window.removeEventListener("pagehide", abandon);
      abandon();
    };
  }, [composer]);

  const { editedId } = composer;
  const gone = editedId && !messages.some(({ id, receipt }) => id === editedId && receipt === "parked");
  useLayoutEffect(() => {
    if (gone) composer.abandonEdit();
  }, [gone, composer]);
  return composer;
}
