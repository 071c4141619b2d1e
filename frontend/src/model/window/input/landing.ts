import type { Hosts } from "../../host/hosts";
import type { Selection } from "../selection";
import { type Gate, MOVED, RUN_MS } from "./gate";
import { isText } from "./typed";

/** Nobody reads a screen and answers it sooner than this after it has appeared. */
const READING_MS = 1000;
/** Someone who has been at the keys this recently may be about to press the next one. */
const BUSY_MS = 5000;

/**
 * Judges the first key in a terminal that the user did not choose: a script showed it, or the one before it has closed.
 * That key may be the rest of a line, a second Ctrl+D, or the answer to a question that Heed did not ask.
 */
export function holdAfterLanding(hosts: Hosts, gate: Gate, selection: Selection): void {
  gate.checks.push((id, keys) => {
    const { landing } = selection;
    selection.landing = undefined;
    if (landing?.id !== id || gate.attendedAt > landing.at) return;
    const now = Date.now();

    const left = hosts.tabOf(landing.from) && gate.typing.get(landing.from);
    const wasTyping = left && left.lastAt > gate.attendedAt && now - left.lastAt < (left.midLine ? BUSY_MS : RUN_MS);
    if (wasTyping) return gate.holds.begin(id, MOVED);

    const terminal = hosts.terminal(id);
    const wasBusy = landing.at - Math.max(gate.attendedAt, gate.typedAt) < BUSY_MS;
    const mayHarm = terminal?.state === "blocked" || (terminal?.running && !isText(keys));
    if (wasBusy && mayHarm && now - landing.at < READING_MS)
      gate.holds.begin(id, "The keyboard had only just come here.");
  });
}
