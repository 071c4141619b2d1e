import type { Terminal } from "../../model/types";

const PROGRAM_FIELDS = ["pid", "program", "agent", "relay", "within", "tmuxWindow", "exited", "died"] as const;

/** Says why text that was meant for a terminal as it was before must not be typed there now. */
export function whyNotMeant(before: Terminal, now: Terminal): string | undefined {
  if (PROGRAM_FIELDS.some((field) => before[field] !== now[field])) return "another program has the terminal now";
  const isSameQuestion = before.stateSince === now.stateSince && before.detail === now.detail;
  if (now.state === "blocked" && !(before.state === "blocked" && isSameQuestion)) return "a question came up meanwhile";
  return undefined;
}
