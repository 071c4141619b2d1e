import type { Heed } from "../../app/heed";
import { MOVED, RUN_MS } from "./gate";
import { isText } from "./typed";

/** Nobody reads a screen and answers it sooner than this after it has appeared. */
const READING_MS = 1000;
/** Someone who has been at the keys this recently may be about to press the next one. */
const BUSY_MS = 5000;

/**
 * Judges the first key in a terminal that the user did not choose: a script showed it, or the one before it has closed.
 * That key may be the rest of a line, a second Ctrl+D, or the answer to a question that Heed did not ask.
 */
export function holdAfterLanding({ store, input }: Heed): void {
  input.guards.push((id, keys) => {
    const { landing } = store;
    store.landing = undefined;
    if (landing?.id !== id || input.attendedAt > landing.at) return;
    const now = Date.now();

    const left = store.tabOf(landing.from) && input.typing.get(landing.from);
    const wasTyping = left && left.lastAt > input.attendedAt && now - left.lastAt < (left.midLine ? BUSY_MS : RUN_MS);
    if (wasTyping) return input.holds.begin(id, MOVED);

    const terminal = store.terminal(id);
    const wasBusy = landing.at - Math.max(input.attendedAt, input.typedAt) < BUSY_MS;
    const mayHarm = terminal?.state === "blocked" || (terminal?.running && !isText(keys));
    if (wasBusy && mayHarm && now - landing.at < READING_MS)
      input.holds.begin(id, "The keyboard had only just come here.");
  });
}
