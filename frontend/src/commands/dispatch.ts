import type { Heed } from "../app/heed";
import type { MenuItem } from "../ui/overlays";
import { chordOf } from "./chord";
import { type CommandId, commands, isCommandId } from "./table";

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

function isTextField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input, textarea:not(.xterm-helper-textarea)");
}

/** Bound keys are taken before the terminal sees them. Every other key is the program's. */
export function listenForKeys(heed: Heed): void {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || event.getModifierState("AltGraph") || heed.overlays.current.value) return;
    if (event.target instanceof Element && event.target.matches("[data-records-keys]")) return;
    const id = heed.keymap.value.commandFor(chordOf(event) ?? "");
    if (!id || !isCommandId(id) || (commands[id].editsText && isTextField(event.target))) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || commands[id].repeats) runCommand(heed, id);
  };
  window.addEventListener("keydown", onKeyDown, { capture: true });
}
