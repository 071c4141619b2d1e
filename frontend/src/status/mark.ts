import type { Activity, RollUp, Terminal } from "../daemon/types";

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
  if (state === "blocked") return "blocked";
  if (attention === "finished") return "finished";
  return state === "working" ? "working" : "done";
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
 * Where the attention key goes from the terminal that the user is in. Anything unseen comes before another
 * round of the seen ones, so that pressing on visits every terminal in the queue.
 */
export function nextInQueue(terminals: Iterable<Terminal>, currentId: string): Terminal | undefined {
  const queue = attentionQueue(terminals);
  const current = queue.findIndex(({ id }) => id === currentId);
  if (current < 0) return queue[0];
  return (
    queue.find((terminal) => isUnseen(terminal) && terminal.id !== currentId) ?? queue[(current + 1) % queue.length]
  );
}
