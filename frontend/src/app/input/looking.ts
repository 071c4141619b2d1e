import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { chordOf } from "../../model/window/chord";
import type { Heed } from "../heed";

/** A tab that the user steps onto and leaves again within this time was only on their way. */
const PASSING_MS = 400;
const STEPPING_COMMANDS = ["tab.next", "tab.previous"];
const MODIFIERS = ["Control", "Shift", "Alt", "Meta"];

/** The terminal whose pane or message box holds an element. */
function terminalAround(target: EventTarget | null): string {
  const place = target instanceof Element ? target.closest<HTMLElement>("[data-terminal], [data-messages]") : null;
  return place?.dataset.terminal ?? place?.dataset.messages ?? "";
}

function commandOf({ keymap }: Heed, event: KeyboardEvent): string {
  return keymap.value.commandFor(chordOf(event) ?? "") ?? "";
}

/** True from a key that steps through the tabs until a moment after its release. */
function followStepping(heed: Heed): ReadonlySignal<boolean> {
  const stepping = signal(false);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const step = (event: KeyboardEvent) => {
    if (!STEPPING_COMMANDS.includes(commandOf(heed, event))) return;
    clearTimeout(timer);
    timer = undefined;
    stepping.value = true;
  };
  const settle = () => {
    if (stepping.value) timer ??= setTimeout(() => (stepping.value = false), PASSING_MS);
  };
  window.addEventListener("keydown", step, { capture: true });
  window.addEventListener("keyup", settle, { capture: true });
  // The release may go to another window.
  window.addEventListener("blur", settle);
  return stepping;
}

/** Typing, clicking or scrolling in a terminal shows that the user is looking, however they came there. */
function releaseMarksOnUse(heed: Heed): void {
  const release = ({ target }: Event) => heed.store.releaseMark(terminalAround(target));
  const releaseOnText = (event: KeyboardEvent) => {
    if (!event.repeat && !MODIFIERS.includes(event.key) && !commandOf(heed, event)) release(event);
  };
  window.addEventListener("keydown", releaseOnText, { capture: true });
  window.addEventListener("pointerdown", release, { capture: true });
  window.addEventListener("wheel", release, { capture: true, passive: true });
}

/** The terminal that the user is really looking at, or none. Only this one counts as seen, and raises no banner. */
export function followLooking(heed: Heed): ReadonlySignal<string> {
  const { store, views } = heed;
  const windowFocused = signal(document.hasFocus());
  window.addEventListener("focus", () => (windowFocused.value = true));
  window.addEventListener("blur", () => (windowFocused.value = false));
  window.addEventListener("focusin", ({ target }) => (store.keyboardAt.value = terminalAround(target)));
  window.addEventListener("focusout", ({ relatedTarget }) => (store.keyboardAt.value = terminalAround(relatedTarget)));
  releaseMarksOnUse(heed);
  const stepping = followStepping(heed);

  return computed(() => {
    const id = store.keyboardAt.value;
    const inView = store.windowVisible.value && windowFocused.value && views.shown.value.has(id);
    const meant = !stepping.value && !store.keptMarks.value.has(id);
    return inView && meant ? id : "";
  });
}
