import { effect } from "@preact/signals";
import { needsUser } from "../mark";
import type { DraftStorage } from "./drafts";
import type { WindowState } from "./state";

/** A host that is linked is heard from within moments. Any later, the user is reading what the window shows. */
export const RETURN_MS = 1500;
const KEY = "selectedOnHost";

/**
 * A window opens on the local daemon's selected tab. If the last one was on a host's tab, this one goes on to that,
 * unless it was opened for another terminal.
 * No daemon knows which host had the selection, so the page stores it, and only for someone who has hosts.
 */
export function returnToHost(win: WindowState, openStorage: () => DraftStorage, opensAt = ""): void {
  const { hosts, selection } = win;
  let wanted: { id: string; from: string; until: number } | undefined;
  let hasStarted = false;

  function withStorage<Result>(use: (storage: DraftStorage) => Result): Result | undefined {
    try {
      return hosts.remote.value.length > 0 ? use(openStorage()) : undefined;
    } catch {
      return undefined; // a web view may have no storage, and the window then opens on this machine's tab
    }
  }

  function start(): void {
    hasStarted = true;
    const id = withStorage((storage) => storage.getItem(KEY));
    const here = selection.active.value;
    // A banner may have opened the window for this one, and being shown has marked it as seen.
    if (id && !opensAt && !(here && needsUser(here)))
      wanted = { id, from: selection.selectedId.value, until: Date.now() + RETURN_MS };
    effect(() => {
      const { selectedId } = selection;
      const isRemote = hosts.of(selectedId.value) !== hosts.local;
      withStorage((storage) => (isRemote ? storage.setItem(KEY, selectedId.value) : storage.removeItem(KEY)));
    });
  }

  hosts.listen(({ snapshot }, _, host) => {
    if (!snapshot) return;
    if (!hasStarted) start();
    if (!wanted || hosts.ownerOf(wanted.id) !== host) return;
    const { id, from, until } = wanted;
    wanted = undefined;
    const isUntouched = win.gate.attendedAt + win.gate.typedAt === 0 && selection.selectedId.value === from;
    if (isUntouched && host.isLinked && Date.now() < until) selection.open(id);
  });
}
