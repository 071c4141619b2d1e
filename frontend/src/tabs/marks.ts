import type { Heed } from "../app/heed";
import type { Terminal } from "../daemon/types";
import { isUnseen } from "../status/mark";

export async function toggleUnread({ store, client }: Heed, terminal: Terminal): Promise<void> {
  const unread = !isUnseen(terminal);
  if (terminal.id === store.activeId.value) store.keptUnread.value = unread ? terminal.id : "";
  await client.changeTerminal(terminal.id, { unread });
}

export function toggleMute({ client }: Heed, terminal: Terminal): Promise<void> {
  return client.changeTerminal(terminal.id, { muted: !terminal.muted });
}
