import type { ReadonlySignal } from "@preact/signals";
import { computed, effect } from "@preact/signals";
import type { Connection } from "../../model/host/connection";
import type { Presence } from "../../model/types";
import type { WindowState } from "../../model/window/state";

/** The daemon lets focus lapse after two minutes, so input need renew it only now and then. */
const HEARTBEAT_MS = 3000;

/** Tells the daemon which terminals the user can see, which one they are really at, and which message they edit. */
export function reportPresence(connection: Connection, win: WindowState, lookedAt: ReadonlySignal<string>): void {
  document.addEventListener("visibilitychange", () => (win.visible.value = !document.hidden));

  // As text, so that an equal presence is no change: only the user may renew focus.
  const presence = computed(() =>
    JSON.stringify({
      focused: lookedAt.value,
      visible: win.visible.value ? [...win.views.shown.value] : [],
      editing: win.editedMessageId.value,
    } satisfies Presence),
  );

  let sentAt = 0;
  const send = () => {
    sentAt = Date.now();
    connection.send(presence.value);
  };
  effect(() => {
    if (connection.status.value.kind === "connected") send();
  });
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    window.addEventListener(type, () => Date.now() - sentAt > HEARTBEAT_MS && send(), { capture: true, passive: true });
  }
}
