import { chordOf } from "../../model/window/chord";
import { type Action, actions, type Parts } from "./actions";

/** These go by the character, which layouts put in different places and behind different modifiers. */
const BY_CHARACTER = ["?", "/", "[", "]"];
const TEXT_FIELDS = "textarea, input:not([type=checkbox])";
const PRESSING_KEYS = ["Enter", "Space"];
const CLOSING_KEYS = ["Enter", "Escape"];

/** Runs the panel's action for a key, unless the control that has the keyboard has its own use for it. */
export function handleKey(event: KeyboardEvent & { currentTarget: HTMLElement }, parts: Parts): void {
  const [target] = event.composedPath();
  const chord = BY_CHARACTER.includes(event.key) ? event.key : chordOf(event);
  if (!chord || !(target instanceof Element) || target.matches(TEXT_FIELDS)) return;
  if (PRESSING_KEYS.includes(chord) && target.matches("button, input")) return;

  if (parts.comments.editedId.peek()) {
    // The key is the next of a comment, whose box was scrolled out of reach.
    parts.reader?.revealBox();
    const box = event.currentTarget.querySelector("textarea");
    box?.focus();
    if (box && document.activeElement === box) return;
    parts.comments.finish();
  }

  const action = Object.values<Action>(actions).find(({ keys }) => keys.includes(chord));
  if (!action) return;
  event.preventDefault();
  if (parts.comments.refusal.peek()) {
    const isText = [...event.key].length === 1 && !event.ctrlKey;
    if (isText) return;
    parts.comments.finish();
    if (CLOSING_KEYS.includes(chord)) return;
  }
  if (!event.repeat || action.repeats) action.run(parts);
}
