import type { Hosts } from "../../host/hosts";
import type { Views } from "../../views";
import type { Gate } from "./gate";

/** A program that has run for this long, and has said nothing of itself, is taken to have started. */
const LAUNCH_MS = 3000;
const CTRL_C = "\x03";
const STARTING = "The command is still starting.";

/**
 * Keys typed into a new agent's tab are for that agent. The shell would run them if its start-up files
 * are slow, or if the agent ends before it has read them, as it does at a wrong option.
 */
export function holdWhileStarting(hosts: Hosts, gate: Gate, views: Views): void {
  /** Terminals whose line has been typed, and whose program is not yet known to take keys. */
  const launching = new Map<string, ReturnType<typeof setTimeout>>();
  let pending = new Set<string>();
  /** A terminal is held only once, so that the user can answer a question that Heed did not see. */
  const held = new Set<string>();

  gate.checks.push((id, keys) => {
    // A start-up file or a program that asks something leaves the cursor after its question.
    const isAsked = (views.get(id)?.cursorColumn ?? 0) > 0;
    const isStarting = pending.has(id) || launching.has(id);
    if (!isStarting || held.has(id) || gate.holds.of(id) || isAsked || keys === CTRL_C) return;
    held.add(id);
    gate.holds.wait(id, STARTING);
  });

  function settle(id: string): void {
    clearTimeout(launching.get(id));
    launching.delete(id);
    held.delete(id);
    if (gate.holds.of(id)?.reason !== STARTING) return;
    const terminal = hosts.terminal(id);
    if (!terminal?.running || terminal.unsent) gate.holds.begin(id, "The command is not running.");
    else if (terminal.state === "blocked") gate.holds.begin(id, "The agent has asked something first.");
    else gate.passOn(id);
  }

  hosts.terminals.subscribe((terminals) => {
    const before = pending;
    pending = new Set([...terminals.values()].filter((terminal) => terminal.pending).map(({ id }) => id));
    for (const id of before) {
      if (!pending.has(id)) launching.set(id, setTimeout(settle, LAUNCH_MS, id));
    }
    for (const id of new Set([...launching.keys(), ...held])) {
      if (pending.has(id)) continue;
      const terminal = terminals.get(id);
      const isOver = !launching.has(id) || !terminal?.running || terminal.unsent;
      if (isOver || ["program", "hook", "title"].includes(terminal.source)) settle(id);
    }
  });
}
