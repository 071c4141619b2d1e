import type { MenuItem } from "../model/window/overlays";
import { type CommandId, commands } from "./commands";
import type { Heed } from "./heed";

function prepare(heed: Heed, id: CommandId) {
  const command = commands[id];
  return heed.connection.status.value.kind === "connected" || command.offline ? command.prepare(heed) : undefined;
}

export function isAvailable(heed: Heed, id: CommandId): boolean {
  return Boolean(prepare(heed, id));
}

/** A failure is left to reject, and the page shows every unhandled rejection. */
export function runCommand(heed: Heed, id: CommandId): void {
  const action = prepare(heed, id);
  if (action) void Promise.resolve(action());
}

/** Menu items for those of the commands that can run now. */
export function commandItems(heed: Heed, ...ids: CommandId[]): MenuItem[] {
  return ids
    .filter((id) => isAvailable(heed, id))
    .map((id) => ({ label: commands[id].title, keys: heed.keymap.value.keyOf(id), run: () => runCommand(heed, id) }));
}
