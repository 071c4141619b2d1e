import type { Activity, RollUp, Terminal } from "./types";

/** What a dot shows. A terminal has the same marks as a workspace's roll-up. */
export type Mark = RollUp;

const BY_URGENCY: readonly Mark[] = ["needs_input", "failed", "blocked", "finished", "working", "done"];

export const MARK_NAMES: Record<Mark, string> = {
  needs_input: "Needs input",
  failed: "Failed",
  blocked: "Still waiting for you",
  finished: "Finished",
  working: "Working",
  done: "Idle",
};

export function markOf({ state, attention }: Activity): Mark {
  if (attention === "needs_input" || attention === "failed") return attention;
  if (state === "blocked" || state === "working") return state;
  return attention === "finished" ? "finished" : "done";
}

export function mostUrgent(marks: Mark[]): Mark {
  return BY_URGENCY.find((mark) => marks.includes(mark)) ?? "done";
}

export function isUnseen(activity: Activity): boolean {
  return activity.attention !== "none";
}

export function needsUser(activity: Activity): boolean {
  return isUnseen(activity) || activity.state === "blocked";
}

/** Most urgent first and, among equals, whoever has waited longest. Plain shells come after idle agents. */
export function byUrgency(a: Terminal, b: Terminal): number {
  const rank = (terminal: Terminal) => BY_URGENCY.indexOf(markOf(terminal));
  const resting = (terminal: Terminal) => Number(markOf(terminal) === "done" && !terminal.agent);
  return rank(a) - rank(b) || resting(a) - resting(b) || Date.parse(a.stateSince) - Date.parse(b.stateSince);
}

export function attentionQueue(terminals: Iterable<Terminal>): Terminal[] {
  return [...terminals].filter(needsUser).sort(byUrgency);
}

/**
 * The attention key's tour after one more press; its last stop is where the key leads. A blocked terminal stays
 * in the queue once seen, so a run of presses passes over those that it has visited, until none is left.
 */
export function continueTour(terminals: Iterable<Terminal>, tour: readonly string[]): string[] {
  const queue = attentionQueue(terminals);
  const others = queue.filter(({ id }) => id !== tour.at(-1));
  const next = others.find((terminal) => isUnseen(terminal) || !tour.includes(terminal.id));
  if (next) return [...tour, next.id];
  const again = others[0] ?? queue[0];
  return again ? [again.id] : [];
}
