import type { Heed } from "../../app/heed";
import { isUnseen } from "../mark";
import type { Terminal } from "../types";

export async function markRead({ store, client }: Heed, terminals: Terminal[]): Promise<void> {
  for (const { id } of terminals) store.releaseMark(id);
  await Promise.all(terminals.filter(isUnseen).map(({ id }) => client.changeTerminal(id, { unread: false })));
}

/** One marked pane marks its tab. A turn that is under way has nothing to read yet, and gets its mark at its end. */
export async function markUnread({ store, client, overlays }: Heed, terminal: Terminal): Promise<void> {
  store.keepMark(terminal.id);
  // The attention key is to lead away from it, not straight back.
  if (terminal.id === store.activeId.value) store.tour = [terminal.id];
  if (terminal.state === "working") overlays.say("It is still working, and gets its mark when the turn ends.");
  else await client.changeTerminal(terminal.id, { unread: true });
}

export async function setMuted({ client }: Heed, terminals: Terminal[], muted: boolean): Promise<void> {
  await Promise.all(terminals.map(({ id }) => client.changeTerminal(id, { muted })));
}

/** What a key acts on: all the panes of the terminal's tab, or on the dashboard the terminal alone, as its row shows. */
function rowOf({ store }: Heed, terminal: Terminal): Terminal[] {
  const tab = store.peeked.value ? undefined : store.tabOf(terminal.id);
  return tab ? store.terminalsOf(tab) : [terminal];
}

/** Goes by the terminal in use, so that a key meant to mark it cannot wipe the mark of the pane beside it. */
export function toggleUnread(heed: Heed, terminal: Terminal): Promise<void> {
  return isUnseen(terminal) ? markRead(heed, rowOf(heed, terminal)) : markUnread(heed, terminal);
}

export function toggleMute(heed: Heed, terminal: Terminal): Promise<void> {
  const terminals = rowOf(heed, terminal);
  return setMuted(heed, terminals, !terminals.every(({ muted }) => muted));
}
