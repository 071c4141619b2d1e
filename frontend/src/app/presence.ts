import { computed, effect } from "@preact/signals";
import type { Presence } from "../model/types";
import type { Heed } from "./heed";
import { followLooking } from "./input/looking";

/** The daemon lets focus lapse after two minutes, so input need renew it only now and then. */
const HEARTBEAT_MS = 3000;

/** Tells the daemon which terminals the user can see, which one they are really at, and which message they edit. */
export function reportPresence(heed: Heed): void {
  const { store, views, connection } = heed;
  const lookedAt = followLooking(heed);
  document.addEventListener("visibilitychange", () => (store.windowVisible.value = !document.hidden));

  // As text, so that an equal presence is no change: only the user may renew focus.
  const presence = computed(() =>
    JSON.stringify({
      focused: lookedAt.value,
      visible: store.windowVisible.value ? [...views.shown.value] : [],
      editing: store.editedMessageId.value,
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
