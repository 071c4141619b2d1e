import type { LucideIcon } from "lucide-preact";
import type { Command, CommandId } from "../model/window/commands";
import { useCommands } from "./context";
import { IconButton } from "./IconButton";
import { Keys } from "./KeyHint";

interface Props {
  id: CommandId;
  /** Shows this alone, with the title and key as its tooltip. */
  icon?: LucideIcon;
  pressed?: boolean;
  class?: string;
}

export function CommandButton({ id, icon, pressed, class: kind }: Props) {
  const command = useCommands().get(id);
  if (icon) return <CommandIcon command={command} icon={icon} pressed={pressed} />;
  return (
    <button type="button" class={kind} onClick={() => command.run()}>
      {command.title} <Keys keys={command.keys} />
    </button>
  );
}

export function CommandIcon({ command, icon, pressed }: { command: Command; icon: LucideIcon; pressed?: boolean }) {
  const { title, keys } = command;
  const tooltip = keys && `${title} (${keys})`;
  return <IconButton icon={icon} name={title} tooltip={tooltip} pressed={pressed} onClick={() => command.run()} />;
}
