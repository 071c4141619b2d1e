import { batch } from "@preact/signals";
import { continueTour, isUnseen } from "../model/mark";
import type { Terminal } from "../model/types";
import type { Page, Store } from "../model/window/store";
import type { Heed } from "./heed";

const NO_AGENT = "No agent runs in this terminal to take a message.";

/** Opens a page with the keyboard in it, or goes back to the terminals if it is open. */
export function togglePage({ store }: Heed, page: Exclude<Page, "terminals">): void {
  batch(() => {
    const leaving = store.page.value === page;
    store.page.value = leaving ? "terminals" : page;
    store.peekedId.value = "";
    store.keyboardWanted.value = leaving ? store.selectedId.value : page;
  });
}

export function openSettings(heed: Heed, section: string): void {
  heed.store.settingsSection.value = section;
  if (heed.store.page.value !== "settings") togglePage(heed, "settings");
}

/** The way out of a terminal, which keeps Tab and Esc for its program. */
export function focusList({ store }: Heed): void {
  store.keyboardWanted.value = store.page.value === "dashboard" ? "dashboard" : "tabs";
}

export function focusNotice({ store }: Heed): void {
  store.keyboardWanted.value = "notice";
}

/** Gives the keyboard to the open page, unless it is already on its way somewhere. */
export function returnKeyboard({ store }: Heed): void {
  store.keyboardWanted.value ||= store.page.value === "terminals" ? store.activeId.value : store.page.value;
}

/** A click on plain text, or on a control that then goes away, would leave the keyboard nowhere. */
export function recoverKeyboard(heed: Heed): void {
  const recover = () => {
    if (document.activeElement === document.body && getSelection()?.type !== "Range") returnKeyboard(heed);
  };
  window.addEventListener("click", () => setTimeout(recover));
  window.addEventListener("keydown", recover);
}

/** The key leads away from a terminal only once the user has been in it: one that is merely in view may be next. */
function tourSoFar(store: Store): string[] {
  const here = store.page.value === "terminals" ? store.active.value : store.terminal(store.keyboardAt.value);
  if (!here) return [];
  if (store.tour.at(-1) === here.id) return store.tour;
  return isUnseen(here) ? [] : [here.id];
}

export function goToMostUrgent({ store, overlays }: Heed): void {
  store.tour = continueTour(store.terminals.value.values(), tourSoFar(store));
  const next = store.tour.at(-1);
  if (next) store.show(next);
  else overlays.say("Nothing needs you.");
}

export function stopPeeking({ store }: Heed): void {
  store.peekedId.value = "";
  store.keyboardWanted.value = "dashboard";
}

export function openFind({ store }: Heed): void {
  batch(() => {
    if (store.findingIn.value !== store.activeId.value) {
      store.findsFromList = store.page.value === "dashboard" && !store.keyboardAt.value;
    }
    store.findingIn.value = store.activeId.value;
    store.keyboardWanted.value = "find";
  });
}

export function closeFind(heed: Heed, terminalId: string): void {
  const { store } = heed;
  store.findingIn.value = "";
  if (store.findsFromList && store.page.value === "dashboard") focusList(heed);
  else store.show(terminalId);
}

/** Where there is no box, the message that follows the key must not go to the program. */
export function openMessages({ store, input, views }: Heed, { id, agent, parked }: Terminal): void {
  if (!agent && !parked) {
    if (!views.shown.value.has(id)) throw new Error(NO_AGENT);
    input.holds.begin(id, NO_AGENT);
    return;
  }
  batch(() => {
    store.peekedId.value = store.activeId.value;
    store.page.value = "dashboard";
    store.keyboardWanted.value = "message";
  });
}
