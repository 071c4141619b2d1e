import { type Activity, MarkIdle, type MarkRule, MarkRules, type RollUp, type Terminal } from "./types";

/** What a dot shows. These are the daemon's marks, except that idle is called by its name. */
export type Mark = Exclude<RollUp, typeof MarkIdle> | "idle";

export const MARK_NAMES: Record<Mark, string> = {
  needs_input: "Needs input",
  failed: "Failed",
  blocked: "Still waiting for you",
  finished: "Finished",
  working: "Working",
  idle: "Idle",
};

export function markOfRollUp(rollUp: RollUp): Mark {
  return rollUp === MarkIdle ? "idle" : rollUp;
}

const BY_URGENCY = MarkRules.map(({ mark }) => markOfRollUp(mark));

function fits({ attention, state }: MarkRule, activity: Activity): boolean {
  if (attention) return attention === activity.attention;
  return !state || state === activity.state;
}

export function markOf(activity: Activity): Mark {
  return markOfRollUp(MarkRules.find((rule) => fits(rule, activity))?.mark ?? MarkIdle);
}

export function mostUrgent(marks: Mark[]): Mark {
  return BY_URGENCY.find((mark) => marks.includes(mark)) ?? "idle";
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
  const resting = (terminal: Terminal) => Number(markOf(terminal) === "idle" && !terminal.agent);
  return rank(a) - rank(b) || resting(a) - resting(b) || Date.parse(a.stateSince) - Date.parse(b.stateSince);
}

export function attentionQueue(terminals: Iterable<Terminal>): Terminal[] {
  return [...terminals].filter(needsUser).sort(byUrgency);
}

/**
 * The terminals that the attention key has visited, after one more press; the last is where the key leads. A blocked
 * terminal stays in the queue once seen, so a run of presses passes over those visited, until none is left.
 */
export function visitNext(terminals: Iterable<Terminal>, visited: readonly string[]): string[] {
  const queue = attentionQueue(terminals);
  const others = queue.filter(({ id }) => id !== visited.at(-1));
  const next = others.find((terminal) => isUnseen(terminal) || !visited.includes(terminal.id));
  if (next) return [...visited, next.id];
  const again = others[0] ?? queue[0];
  return again ? [again.id] : [];
}
