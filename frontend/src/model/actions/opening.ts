import type { Heed } from "../../app/heed";
import { PATIENCE_MS } from "../input/ahead";
import type { Terminal } from "../types";

/** Resolves once the terminal has taken the keyboard, or something else has been asked to. It may have closed again. */
function arrival({ store }: Heed, id: string): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, PATIENCE_MS);
    const stop = store.keyboardWanted.subscribe((wanted) => wanted !== id && queueMicrotask(finish));
    function finish() {
      clearTimeout(timer);
      stop();
      resolve();
    }
  });
}

/** Shows a terminal that the daemon is opening, and gives it what the user types meanwhile. */
export function showOpening(heed: Heed, opening: Promise<Terminal>): Promise<void> {
  return heed.input.carryTo(async () => {
    const { id } = await opening;
    heed.store.open(id);
    await arrival(heed, id);
    return id;
  });
}
