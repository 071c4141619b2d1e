import type { LucideIcon } from "lucide-preact";
import { type CommandId, commands } from "../app/commands";
import { runCommand } from "../app/dispatch";
import { useHeed } from "../app/heed";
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
  const heed = useHeed();
  const { title } = commands[id];
  const keys = heed.keymap.value.keyOf(id);
  const run = () => runCommand(heed, id);
  if (icon) {
    return (
      <IconButton icon={icon} name={title} tooltip={keys && `${title} (${keys})`} pressed={pressed} onClick={run} />
    );
  }
  return (
    <button type="button" class={kind} onClick={run}>
      {title} <Keys keys={keys} />
    </button>
  );
}
