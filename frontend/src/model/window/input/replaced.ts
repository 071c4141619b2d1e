import { effect, untracked } from "@preact/signals";
import type { Host } from "../../host/host";
import type { Terminal } from "../../types";
import type { Selection } from "../selection";
import type { Gate, Typing } from "./gate";

/** A program that ends this soon after Enter or a control key was told to. Agents take a few seconds. */
const ENDING_MS = 5000;
/** So was one that ends this soon after a single key. */
const SINGLE_KEY_MS = 1000;

function wasToldToEnd({ commandedAt, lastAt, wasSingle }: Typing): boolean {
  return Date.now() - commandedAt < ENDING_MS || (wasSingle && Date.now() - lastAt < SINGLE_KEY_MS);
}

/** Says why keys must wait, if the program that they were meant for has gone unasked. */
function replacement(before: Terminal, now: Terminal, typing: Typing | undefined, isActive: boolean) {
  if (now.died && !before.died && !now.exited) return `${now.died} has ended.`;
  if (!isActive && !typing?.midLine) return undefined;
  const program = before.agentName || before.program;
  if (before.pid !== now.pid) {
    // Where `heed daemon stop` was typed, "ended heed" would read as if Heed itself had ended.
    if (before.running && program !== "heed") return `The daemon was stopped, which ended ${program}.`;
    return before.running || typing?.midLine ? "The daemon was stopped, and this is a new shell." : undefined;
  }
  if (now.exited) return undefined;
  if (now.resume && !before.resume) return `${now.resume.agentName} has ended.`;
  const talkedTo = before.relay ? !now.relay : before.agent && !before.headless && !now.agent;
  return talkedTo && typing?.midLine && !wasToldToEnd(typing) ? `${before.relay || program} has ended.` : undefined;
}

/** Holds a terminal's keys when its program is replaced under the user's fingers. */
export function holdWhenReplaced(host: Host, gate: Gate, selection: Selection): () => void {
  let known: ReadonlyMap<string, Terminal> = new Map();
  return effect(() => {
    // Those who start or restart the daemon from the window know what they will find.
    if (host.connection.asked.value) known = new Map();
    else if (host.isConnected) compare(host.terminals.value);
  });

  function compare(terminals: ReadonlyMap<string, Terminal>): void {
    const previous = known;
    known = terminals;
    untracked(() => {
      for (const [id, now] of terminals) {
        if (previous.get(id) !== now) follow(previous.get(id), now);
      }
      for (const id of previous.keys()) {
        if (!terminals.has(id)) gate.typing.delete(id);
      }
    });
  }

  function follow(before: Terminal | undefined, now: Terminal): void {
    const { id } = now;
    const hold = gate.holds.of(id);
    const reason = before && replacement(before, now, gate.typing.get(id), id === selection.activeId.value);
    if (reason) {
      const ended = before.running ? before.program : "";
      gate.holds.begin(id, reason, hold?.program ?? now.resume?.agent ?? ended);
      return;
    }
    const isBack = hold && now.running && now.program === hold.program;
    if (!isBack) return;
    if (hold.keys) gate.holds.begin(id, `${now.agentName || now.program} has been started again.`);
    else gate.holds.release(id);
  }
}
