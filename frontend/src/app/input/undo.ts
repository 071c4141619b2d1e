import { chordOf } from "../../model/window/chord";
import { isTextField } from "./targets";

type Field = HTMLInputElement | HTMLTextAreaElement;
type Direction = "undo" | "redo";

const KEYS: Record<string, Direction> = { "Ctrl+Z": "undo", "Ctrl+Shift+Z": "redo", "Ctrl+Y": "redo" };
const MAX_STEPS = 200;

interface State {
  text: string;
  start: number;
  end: number;
}

/** Whether the key undoes or redoes in one of the page's text fields. */
export function undoDirection(event: KeyboardEvent): Direction | undefined {
  return isTextField(event.target) && !event.isComposing ? KEYS[chordOf(event) ?? ""] : undefined;
}

/** One field's earlier and undone texts. */
class Edits {
  private readonly steps: Record<Direction, State[]> = { undo: [], redo: [] };
  private before: State | undefined;
  private after: State;
  private lastKind = "";

  constructor(private readonly field: Field) {
    this.after = this.state;
  }

  /** False once the page has put another text in the field, such as another terminal's draft. */
  get isCurrent(): boolean {
    return this.field.value === this.after.text;
  }

  begin(): void {
    this.before = this.state;
  }

  /** A word is one step, and so is a run of deletions or an input method's text. */
  end({ inputType, data }: InputEvent): void {
    const { before, steps } = this;
    if (!before) return;
    const isComposed = inputType.includes("Composition");
    const kind = isComposed ? "composition" : inputType;
    const isAtCaret = before.start === before.end && before.end === this.after.end;
    const isRun = kind.startsWith("deleteContent") || (kind === "insertText" && data !== " ");
    const goesOn = kind === this.lastKind && (isComposed || (isRun && isAtCaret));
    if (!goesOn) steps.undo = [...steps.undo.slice(1 - MAX_STEPS), before];
    steps.redo = [];
    this.before = undefined;
    this.after = this.state;
    this.lastKind = kind;
  }

  step(direction: Direction): void {
    const { field, steps } = this;
    const wanted = field.readOnly ? undefined : steps[direction].pop();
    if (!wanted) return;
    steps[direction === "undo" ? "redo" : "undo"].push(this.state);
    this.after = wanted;
    this.lastKind = "";
    // Only a real edit makes the field send its change event later, by which a setting is saved.
    field.value = `${wanted.text} `;
    field.setSelectionRange(wanted.text.length + 1, wanted.text.length + 1);
    document.execCommand("delete");
    field.setSelectionRange(wanted.start, wanted.end);
  }

  private get state(): State {
    const { value, selectionStart, selectionEnd } = this.field;
    return { text: value, start: selectionStart ?? 0, end: selectionEnd ?? 0 };
  }
}

/** WebKitGTK has no keys for undo, and its own command has one stack for the page, which would go on into other fields. */
export function listenForUndo(): void {
  const byField = new WeakMap<Field, Edits>();
  let isStepping = false;
  const fieldOf = (event: Event) => {
    const [field] = event.composedPath();
    const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    return isField && field.type !== "password" && isTextField(event.target) && !isStepping ? field : undefined;
  };
  const currentEdits = (field: Field) => {
    const known = byField.get(field);
    const edits = known?.isCurrent ? known : new Edits(field);
    byField.set(field, edits);
    return edits;
  };
  const onBeforeInput = (event: InputEvent) => {
    const field = fieldOf(event);
    if (field) currentEdits(field).begin();
  };
  const onInput = (event: Event) => {
    const field = fieldOf(event);
    if (field && event instanceof InputEvent) byField.get(field)?.end(event);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const field = fieldOf(event);
    const direction = undoDirection(event);
    if (!field || !direction) return;
    event.preventDefault();
    isStepping = true;
    currentEdits(field).step(direction);
    isStepping = false;
  };
  const capture = { capture: true };
  window.addEventListener("beforeinput", onBeforeInput, capture);
  window.addEventListener("input", onInput, capture);
  window.addEventListener("keydown", onKeyDown, capture);
}
