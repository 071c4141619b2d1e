import type { ReadonlySignal } from "@preact/signals";
import { computed, effect } from "@preact/signals";
import type { Host } from "../../model/host/host";
import type { Presence } from "../../model/types";
import type { WindowState } from "../../model/window/state";

/** The daemon lets focus lapse after two minutes, so input need renew it only now and then. */
const HEARTBEAT_MS = 3000;
const ABSENT = JSON.stringify({ focused: "", visible: [], editing: "" } satisfies Presence);

/** Tells each host which of its terminals the user can see, which one they are really at, and which message they edit. */
export function reportPresence(win: WindowState, lookedAt: ReadonlySignal<string>): void {
  document.addEventListener("visibilitychange", () => (win.visible.value = !document.hidden));
  const renewals = new Set<() => void>();
  win.hosts.each((host) => {
    // As text, so that an equal presence is no change: only the user may renew focus.
    const presence = computed(() => JSON.stringify(presenceOn(host, win, lookedAt.value)));
    let sentAt = 0;
    const send = () => {
      sentAt = Date.now();
      host.connection.send(presence.value);
    };
    // A host that is not on screen need not learn when the user is at the keys.
    const renew = () => Date.now() - sentAt > HEARTBEAT_MS && (!host.name || presence.value !== ABSENT) && send();
    renewals.add(renew);
    const stop = effect(() => {
      if (host.connection.status.value.kind === "connected") send();
    });
    return () => {
      renewals.delete(renew);
      stop();
    };
  });
  const renewAll = () => {
    for (const renew of renewals) renew();
  };
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    window.addEventListener(type, renewAll, { capture: true, passive: true });
  }
}

function presenceOn(host: Host, win: WindowState, lookedAt: string): Presence {
  const isHere = (id: string) => id !== "" && win.hosts.of(id) === host;
  return {
    focused: isHere(lookedAt) ? lookedAt : "",
    visible: win.visible.value ? [...win.views.shown.value].filter(isHere) : [],
    // The box is always that of the active terminal.
    editing: win.selection.host.value === host ? win.editedMessageId.value : "",
  };
}
