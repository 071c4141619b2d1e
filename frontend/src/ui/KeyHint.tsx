import type { CommandId } from "../model/window/commands";
import { useCommands } from "./context";

const SHORT_NAMES: Record<string, string> = {
  Left: "←",
  Right: "→",
  Up: "↑",
  Down: "↓",
  PageUp: "PgUp",
  PageDown: "PgDn",
};

/** A reminder for the eye; it would only clutter a control's accessible name. */
export function Keys({ keys }: { keys: string | undefined }) {
  if (!keys) return null;
  return (
    <span class="keys" aria-hidden="true">
      {keys
        .split("+")
        .map((part) => SHORT_NAMES[part] ?? part)
        .join(" ")}
    </span>
  );
}

export function KeyHint({ command }: { command: CommandId }) {
  return <Keys keys={useCommands().get(command).keys} />;
}
