import type { Heed } from "../app/heed";
import type { Terminal } from "../daemon/types";

/** A terminal that takes longer is stuck or has closed again, and the keyboard must not stay held. */
const ARRIVAL_MS = 10_000;
const CONTROL_KEYS: Record<string, string> = { Enter: "\r", Backspace: "\x7f", Tab: "\t" };

/** Resolves once the terminal has taken the keyboard, or something else has been asked to. */
function arrival({ store }: Heed, id: string): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, ARRIVAL_MS);
    const stop = store.keyboardWanted.subscribe((wanted) => wanted !== id && queueMicrotask(finish));
    function finish() {
      clearTimeout(timer);
      stop();
      resolve();
    }
  });
}

/**
 * Shows a terminal that the daemon is opening. What the user types meanwhile is kept for it:
 * in the terminal that they are leaving, it could answer an agent's question.
 */
export async function showOpening(heed: Heed, opening: Promise<Terminal>): Promise<void> {
  let typed = "";
  const release = () => window.removeEventListener("keydown", hold, { capture: true });
  const hold = (event: KeyboardEvent) => {
    // A command took this key, so the user has moved on.
    if (event.defaultPrevented && !event.repeat) return release();
    event.preventDefault();
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    typed += [...event.key].length === 1 ? event.key : (CONTROL_KEYS[event.key] ?? "");
  };
  window.addEventListener("keydown", hold, { capture: true });
  setTimeout(release, ARRIVAL_MS);
  try {
    const { id } = await opening;
    heed.store.open(id);
    await arrival(heed, id);
    if (typed) heed.views.get(id)?.xterm.input(typed);
  } finally {
    release();
  }
}
