import { isTakenByInputMethod } from "../../features/terminal/composition";
import { Find } from "../../features/terminal/find";
import { Command, type Commands } from "../../model/window/commands";
import type { Gate } from "../../model/window/input/gate";
import type { Overlays } from "../../model/window/overlays";
import type { NativeDialogs } from "./dialogs";
import { DOUBLE_TAP_MS, isTextField, swallow, terminalAt } from "./targets";
import { undoDirection } from "./undo";

/** The keys that close things, and that people tap twice. */
const DOUBLE_TAP_KEYS = ["Escape", "Enter", " "];
/** Held down, these walk from one of the page's controls to the next. */
const WALKING_KEY = /^(Arrow|Tab$)/;
const MODIFIER_KEY = /^(Shift|Control|Alt|AltGraph|Meta|Super|OS|CapsLock)$/;
const CONTROL_KEYS: Record<string, string> = { Enter: "\r", Backspace: "\x7f", Tab: "\t" };

/** Who a key belongs to from its press to its release: a command, Find, the element that had the keyboard, or nobody. */
type Owner = Command | Find | Element | undefined;

interface Press {
  key: string;
  owner: Owner;
  at: number;
}

/**
 * The one place that decides who owns a key. A press is several events (down, the character, repeats, up), and the
 * keyboard often moves between them, as when Esc closes a view. Only the owner gets any of them.
 */
export class Presses {
  /** By the key's place, since its meaning changes when a modifier is let go first. */
  private readonly down = new Map<string, Press>();
  private latest: Press | undefined;

  constructor(
    private readonly gate: Gate,
    private readonly overlays: Overlays,
    private readonly commands: Commands,
    private readonly dialogs: NativeDialogs,
    private readonly find: Find,
    private readonly mac: boolean,
  ) {}

  listen(): void {
    const capture = { capture: true };
    window.addEventListener("keydown", (event) => this.keyDown(event), capture);
    window.addEventListener("keypress", (event) => this.latest?.owner !== event.target && swallow(event), capture);
    window.addEventListener("keyup", (event) => this.keyUp(event), capture);
    // After text or a click, the next key is no second tap.
    for (const type of ["input", "mousedown"]) window.addEventListener(type, () => (this.latest = undefined), capture);
    window.addEventListener("blur", () => this.down.clear());
  }

  private keyDown(event: KeyboardEvent): void {
    if (MODIFIER_KEY.test(event.key)) return;
    const held = this.heldPress(event);
    const owner = held ? ownerOfRepeat(held.owner, event) : this.ownerOfPress(event);
    this.latest = { key: event.key, owner, at: event.timeStamp };
    // An input method may keep the release to itself.
    if (!held && !isComposing(event)) this.down.set(event.code, this.latest);

    if (owner !== event.target) swallow(event);
    // The Enter that confirms a word must not also send the text, nor the Esc that drops one close the dialog.
    else if (isTakenByInputMethod(event) && isTextField(event.target)) event.stopPropagation();
    if (owner instanceof Command && (!held || owner.description.repeats)) {
      this.gate.command(() => this.overlays.current.peek() || owner.run());
    }
    if (owner instanceof Find && !held) owner.hide();
  }

  private keyUp(event: KeyboardEvent): void {
    const press = this.down.get(event.code);
    this.down.delete(event.code);
    if (press && press.owner !== event.target) swallow(event);
  }

  /** WebKitGTK forgets that a key repeats when another is let go, and macOS reports no release while Cmd is down. */
  private heldPress(event: KeyboardEvent): Press | undefined {
    return event.repeat || !this.mac ? this.down.get(event.code) : undefined;
  }

  private ownerOfPress(event: KeyboardEvent): Owner {
    const { gate, overlays } = this;
    if (this.dialogs.isOpen) return undefined;
    const target = event.target instanceof Element ? event.target : undefined;
    const command = this.commandFor(event);
    if (command) return command;
    const terminal = terminalAt(event.target);
    const isEscape = event.key === "Escape" && !isTakenByInputMethod(event);
    if (isEscape && terminal && this.find.isOpenIn(terminal)) return this.find;
    if (!gate.mayGoTo(terminal, event.timeStamp)) return undefined;
    if (terminal) return this.isDoubleTap(event) ? undefined : target;
    const typed = typedBy(event);
    if (!overlays.current.peek() && gate.ahead.keep(typed)) return undefined;
    gate.usedByPage(typed >= " " && isTextField(event.target));
    return target;
  }

  private commandFor(event: KeyboardEvent): Command | undefined {
    if (event.isComposing || event.getModifierState("AltGraph") || this.overlays.current.peek()) return undefined;
    const target = event.target instanceof Element ? event.target : document.body;
    if (target.matches("[data-records-keys]")) return undefined;
    // Redo has the key that elsewhere zooms a pane.
    if (!this.mac && event.shiftKey && undoDirection(event)) return undefined;
    const command = this.commands.boundTo(event);
    // While Heed waits, as for a split, the command may yet get something to act on.
    if (command?.description.sharesKey && !command.isAvailable && !this.gate.ahead.isWaiting) return undefined;
    return command?.description.editsText && isTextField(target) ? undefined : command;
  }

  private isDoubleTap(event: KeyboardEvent): boolean {
    const { key, timeStamp } = event;
    const { latest } = this;
    if (!DOUBLE_TAP_KEYS.includes(key)) return false;
    // On macOS, a repeat whose press the page never heard began in a native dialog.
    if (this.dialogs.mayEcho(event) || (this.mac && event.repeat)) return true;
    if (latest?.key !== key) return false;
    const wentToProgram = latest.owner instanceof Element && terminalAt(latest.owner);
    return !wentToProgram && timeStamp - latest.at < DOUBLE_TAP_MS;
  }
}

function ownerOfRepeat(owner: Owner, { key, target }: KeyboardEvent): Owner {
  if (!(owner instanceof Element) || owner === target) return owner;
  const walks = WALKING_KEY.test(key) && !terminalAt(owner) && !terminalAt(target);
  return walks && target instanceof Element ? target : undefined;
}

function isComposing(event: KeyboardEvent): boolean {
  return isTakenByInputMethod(event) || ["Process", "Unidentified", "Dead"].includes(event.key);
}

/** What a plain key would type in a terminal. */
function typedBy({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  if (ctrlKey || metaKey || altKey) return "";
  return [...key].length === 1 ? key : (CONTROL_KEYS[key] ?? "");
}
