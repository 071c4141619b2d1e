import { commandIds, commands } from "../../app/commands";
import { isAvailable, runCommand } from "../../app/dispatch";
import type { Heed } from "../../app/heed";
import { joinDotted, placeOf } from "../../model/describe";

/** One list of every terminal and every command that can run now. */
export async function openPalette(heed: Heed): Promise<void> {
  const { store, overlays, keymap } = heed;
  const terminals = store.tabs.value
    .flatMap((tab) => store.terminalsOf(tab))
    .map((terminal) => ({
      label: terminal.title,
      detail: joinDotted(
        store.workspace(terminal.workspaceId)?.name,
        terminal.agentName,
        placeOf(terminal, store.daemon.value?.home),
      ),
      terminal,
      value: () => store.show(terminal.id),
    }));
  const actions = commandIds
    .filter((id) => id !== "view.palette" && isAvailable(heed, id))
    .map((id) => ({
      label: commands[id].title,
      alsoCalled: commands[id].alsoCalled,
      keys: keymap.value.keyOf(id),
      value: () => runCommand(heed, id),
    }));
  (await overlays.pick("Find a tab or a command", [...terminals, ...actions]))?.();
}
