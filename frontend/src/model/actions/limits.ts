import { hasReset } from "../describe";
import type { Host } from "../host/host";
import type { Terminal } from "../types";
import type { MenuItem } from "../window/overlays";

/** Heed types nothing behind a relay, or in an inner terminal. */
export function canContinue(terminal: Terminal | undefined): boolean {
  return Boolean(terminal?.limitedUntil && !terminal.willContinue && !terminal.relay && !terminal.within);
}

/** What the user can do about a terminal's usage limit, if anything. */
export function limitAction({ client }: Host, terminal: Terminal): MenuItem | undefined {
  const { id, limitedUntil } = terminal;
  if (terminal.willContinue) return { label: "Cancel continuing", run: () => client.cancelContinuing(id) };
  if (!limitedUntil || !canContinue(terminal)) return undefined;
  const label = hasReset(limitedUntil) ? "Continue" : "Continue when the limit resets";
  return { label, run: () => client.continueAtReset(id) };
}
