import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Commands } from "../../model/window/commands";
import type { KeptMarks } from "../../model/window/keptMarks";
import type { WindowState } from "../../model/window/state";

/** A tab that the user steps onto and leaves again within this time was only on their way. */
const PASSING_MS = 400;
const STEPPING_COMMANDS = ["tab.next", "tab.previous"];
const MODIFIERS = ["Control", "Shift", "Alt", "Meta"];

const PLACES = "[data-terminal], [data-messages], [data-review]";

/** The terminal whose pane, message box or changes hold an element. */
function terminalAround(target: EventTarget | null): string {
  const place = target instanceof Element ? target.closest<HTMLElement>(PLACES) : null;
  return place?.dataset.terminal ?? place?.dataset.messages ?? place?.dataset.review ?? "";
}

/** True from a key that steps through the tabs until a moment after its release. */
function followStepping(commands: Commands): ReadonlySignal<boolean> {
  const stepping = signal(false);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const step = (event: KeyboardEvent) => {
    if (!STEPPING_COMMANDS.includes(commands.boundTo(event)?.id ?? "")) return;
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
function releaseMarksOnUse(keptMarks: KeptMarks, commands: Commands): void {
  const release = ({ target }: Event) => keptMarks.release(terminalAround(target));
  const releaseOnText = (event: KeyboardEvent) => {
    if (!event.repeat && !MODIFIERS.includes(event.key) && !commands.boundTo(event)) release(event);
  };
  window.addEventListener("keydown", releaseOnText, { capture: true });
  // A press on a pane's header may begin a drag. A click there shows the terminal, which releases it too.
  const releaseOnPress = (event: Event) => (event.target as Element).closest?.(".pane-header") || release(event);
  window.addEventListener("pointerdown", releaseOnPress, { capture: true });
  window.addEventListener("wheel", release, { capture: true, passive: true });
}

/** The terminal that the user is really looking at, or none. Only this one counts as seen, and raises no banner. */
export function followLooking(win: WindowState, commands: Commands): ReadonlySignal<string> {
  const { focus, keptMarks, views, hasKeyboard } = win;
  hasKeyboard.value = document.hasFocus();
  window.addEventListener("focus", () => (hasKeyboard.value = true));
  window.addEventListener("blur", () => (hasKeyboard.value = false));
  window.addEventListener("focusin", ({ target }) => (focus.terminalId.value = terminalAround(target)));
  window.addEventListener("focusout", ({ relatedTarget }) => (focus.terminalId.value = terminalAround(relatedTarget)));
  releaseMarksOnUse(keptMarks, commands);
  const stepping = followStepping(commands);

  return computed(() => {
    const id = focus.terminalId.value;
    const onScreen = win.visible.value && hasKeyboard.value && views.shown.value.has(id);
    const meant = !stepping.value && !keptMarks.has(id);
    return onScreen && meant ? id : "";
  });
}

/** A click on plain text, or on a control that then goes away, would leave the keyboard nowhere. */
export function recoverFocus({ selection, review, focus }: WindowState): void {
  const recover = () => {
    if (document.activeElement !== document.body || focus.wanted.peek()) return;
    if (review.hasKeyboard.peek()) focus.request({ kind: "review" });
    else if (getSelection()?.type !== "Range") selection.returnFocus();
  };
  window.addEventListener("click", () => setTimeout(recover));
  window.addEventListener("keydown", recover);
}
