import { computed, effect, signal } from "@preact/signals";
import type { Presence } from "../daemon/types";
import type { Heed } from "./heed";

/** The daemon lets focus lapse after two minutes, so input need renew it only now and then. */
const HEARTBEAT_MS = 3000;

/** Tells the daemon which terminals the user can see, and which one they are really at. */
export function reportPresence({ store, views, connection }: Heed): void {
  const windowFocused = signal(document.hasFocus());
  window.addEventListener("focus", () => (windowFocused.value = true));
  window.addEventListener("blur", () => (windowFocused.value = false));
  document.addEventListener("visibilitychange", () => (store.windowVisible.value = !document.hidden));

  // As text, so that an equal presence is no change: only the user may renew focus.
  const presence = computed(() => {
    const visible = store.windowVisible.value;
    const watching = visible && windowFocused.value && store.keyboardIn.value !== store.keptUnread.value;
    return JSON.stringify({
      focused: watching ? store.keyboardIn.value : "",
      visible: visible ? [...views.shown.value] : [],
    } satisfies Presence);
  });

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
