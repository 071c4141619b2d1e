import { isUnseen } from "../mark";
import type { WindowState } from "./state";

/**
 * Opens the window at a terminal, as after a click on its banner. A host's terminal is heard of only after this
 * machine's, and the tab that shows meanwhile must not count as seen.
 */
export function openAt({ hosts, selection, keptMarks, gate }: WindowState, id: string): void {
  let isWanted = id !== "";
  hosts.listen(({ snapshot }) => {
    if (!snapshot || !isWanted) return;
    const here = selection.active.value;
    if (gate.attendedAt + gate.typedAt > 0) {
      isWanted = false;
    } else if (hosts.tabOf(id)) {
      isWanted = false;
      selection.open(id);
    } else if (here && isUnseen(here)) {
      keptMarks.keep(here.id);
    }
  });
}
