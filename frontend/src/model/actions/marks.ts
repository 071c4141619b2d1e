import type { Host } from "../host/host";
import { isUnseen } from "../mark";
import type { Terminal } from "../types";
import type { WindowState } from "../window/state";

export async function markRead({ client }: Host, { keptMarks }: WindowState, terminals: Terminal[]): Promise<void> {
  for (const { id } of terminals) keptMarks.release(id);
  await Promise.all(terminals.filter(isUnseen).map(({ id }) => client.changeTerminal(id, { unread: false })));
}

/** One marked pane marks its tab. A turn that is under way has nothing to read yet, and gets its mark at its end. */
export async function markUnread({ client }: Host, win: WindowState, terminal: Terminal): Promise<void> {
  const { keptMarks, selection, overlays } = win;
  keptMarks.keep(terminal.id);
  // The attention key is to lead away from it, not straight back.
  if (terminal.id === selection.activeId.value) selection.visited = [terminal.id];
  if (terminal.state === "working") overlays.say("It is still working, and gets its mark when the turn ends.");
  else await client.changeTerminal(terminal.id, { unread: true });
}

export async function setMuted({ client }: Host, terminals: Terminal[], muted: boolean): Promise<void> {
  await Promise.all(terminals.map(({ id }) => client.changeTerminal(id, { muted })));
}

/** What a key acts on: all the panes of the terminal's tab, or on the dashboard the terminal alone, as its row shows. */
function rowOf(host: Host, { selection }: WindowState, terminal: Terminal): Terminal[] {
  const tab = selection.peeked.value ? undefined : host.tabOf(terminal.id);
  return tab ? host.terminalsOf(tab) : [terminal];
}

/** Goes by the terminal in use, so that a key meant to mark it cannot wipe the mark of the pane beside it. */
export function toggleUnread(host: Host, win: WindowState, terminal: Terminal): Promise<void> {
  return isUnseen(terminal) ? markRead(host, win, rowOf(host, win, terminal)) : markUnread(host, win, terminal);
}

export function toggleMute(host: Host, win: WindowState, terminal: Terminal): Promise<void> {
  const terminals = rowOf(host, win, terminal);
  return setMuted(host, terminals, !terminals.every(({ muted }) => muted));
}
