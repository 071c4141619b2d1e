import { addressOf, portsOf } from "../../model/actions/ports";
import { joinDotted, placeOf, workspaceTrail } from "../../model/describe";
import type { Command } from "../../model/window/commands";
import type { Choice } from "../../model/window/overlays";
import type { WindowState } from "../../model/window/state";

/** One list of every terminal, of the commands, and of what more can be done. */
export async function openPalette(
  { hosts, selection, overlays }: WindowState,
  commands: Command[],
  more: Choice<() => unknown>[],
): Promise<void> {
  const terminals = hosts.all.value.flatMap((host) =>
    host.tabs.value
      .flatMap((tab) => host.terminalsOf(tab))
      .map((terminal) => ({
        label: terminal.title,
        detail: joinDotted(
          host.name,
          workspaceTrail(host.workspaces.value, host.workspace(terminal.workspaceId)),
          terminal.agentName,
          placeOf(terminal, host.home),
        ),
        alsoCalled: terminal.ports && portsOf(terminal).map(addressOf).join(),
        terminal,
        value: () => selection.show(terminal.id),
      })),
  );
  const actions = commands.map((command) => ({
    label: command.title,
    alsoCalled: command.description.alsoCalled,
    keys: command.keys,
    unavailable: !command.isAvailable,
    value: () => command.run(),
  }));
  // A menu's item is found by the same phrases as the command of its name.
  const phrases = new Map(actions.map(({ label, alsoCalled }) => [label, alsoCalled]));
  const others = more.map((choice) => ({ alsoCalled: phrases.get(choice.label), ...choice }));
  const chosen = await overlays.pick("Find a tab, a command or a setting", [...terminals, ...actions, ...others]);
  chosen?.();
}
