import type { IBuffer, Terminal } from "@xterm/xterm";
import { type Cell, firstRowOf, rowText, textBetween } from "./lines";
import { Pin } from "./pin";

/** Shells print this one: A before a prompt, C before a command's output, and D after it. */
const OSC_SHELL = 133;
/** The daemon writes this one when a terminal leaves a folder. It names that folder, or nothing for another machine's. */
const OSC_FOLDER_LEFT = 7772;
/** Each marker makes xterm.js work for every line that leaves a full history, so their number has a limit. */
const MAX_PINS = 1000;
/** A prompt that only asks for more of a line, or that stands at the right edge. */
const LESSER_PROMPT = /;k=[scr]/;
const MOVES = /(?:^|[\s;&|])(?:cd|pushd|popd)(?:[\s;&]|$)/;
const ENDS_BY_MOVING = /(?:^|[\s;&|])(?:cd|pushd|popd)(?:\s[^;&|]*)?;?\s*$/;
const [ERASE_BELOW, ERASE_ALL] = [0, 2];

interface Command {
  start: Pin;
  /** Unset while it runs. */
  end?: Pin;
  /** The line above its output, which holds the end of the prompt and what was typed. */
  line: string;
  hasCleared?: boolean;
  /** A copy of its output, taken when that was about to be erased or drawn over. */
  kept?: Output;
  /** The folder that it left first. */
  left?: Folder;
}

/** The text from the previous one of these down to `end` was printed in `path`. */
interface Folder {
  path: string;
  end: Pin;
}

export interface Output {
  text: string;
  isRunning: boolean;
  /** Whether its start is no longer in the history. */
  isCut: boolean;
}

/**
 * Where prompts, the last command's output and changes of folder are. All of it comes from sequences in the output,
 * so a replay brings it back. Those on the alternate screen are ignored.
 */
export class Marks {
  private prompts: Pin[] = [];
  private folders: Folder[] = [];
  private command: Command | undefined;
  /** The prompt at which no command has been entered yet. */
  private openPrompt: Pin | undefined;

  constructor(private readonly xterm: Terminal) {
    const { parser } = xterm;
    const onMain =
      <Given>(take: (given: Given) => void) =>
      (given: Given) => {
        if (xterm.buffer.active.type === "normal") take(given);
        return false; // other handlers get the sequence too
      };
    parser.registerOscHandler(
      OSC_SHELL,
      onMain((body) => this.takeShellMark(body)),
    );
    parser.registerOscHandler(
      OSC_FOLDER_LEFT,
      onMain((path) => this.leaveFolder(path)),
    );
    parser.registerCsiHandler(
      { final: "J" },
      onMain(([part]) => this.prepareForErase(part)),
    );
    parser.registerEscHandler({ final: "c" }, () => {
      this.forget();
      return false;
    });
  }

  /** From the top down. */
  get promptRows(): number[] {
    return this.prompts
      .filter((pin) => !pin.isLost)
      .map((pin) => pin.cell.y)
      .sort((a, b) => a - b);
  }

  get lastOutput(): Output | undefined {
    return this.command && this.outputOf(this.command);
  }

  /** The folder in which a row was printed: "" for one on another machine, and undefined for the terminal's present one. */
  folderAt(row: number): string | undefined {
    if (this.xterm.buffer.active.type !== "normal") return undefined;
    return this.folders.find(({ end }) => !end.isLost && row < end.cell.y + Math.sign(end.cell.x))?.path;
  }

  /** Call it when the terminal has taken over the text that the other marks are in. */
  takeOver({ prompts, folders, command, openPrompt }: Marks): void {
    Object.assign(this, { prompts, folders, command, openPrompt });
    const pins = [...prompts, ...folders.map(({ end }) => end), command?.start, command?.end, command?.left?.end];
    for (const pin of pins) pin?.moveTo(this.xterm);
  }

  private get buffer(): IBuffer {
    return this.xterm.buffer.normal;
  }

  private get cursorRow(): number {
    return this.buffer.baseY + this.buffer.cursorY;
  }

  private outputOf({ start, end, hasCleared, kept }: Command): Output {
    if (kept) return kept;
    const { buffer, xterm } = this;
    const to = end?.cell ?? { x: xterm.cols, y: buffer.length - 1 };
    const lines = textBetween(buffer, start.cell, this.withoutEndSign(to)).split("\n");
    const text = lines
      .map((line) => line.trimEnd())
      .join("\n")
      .trimEnd();
    return { text, isRunning: !end, isCut: start.isLost && !hasCleared };
  }

  /** The user's own shell integration may print each mark a second time. */
  private takeShellMark(body: string): void {
    const [kind] = body.split(";", 1);
    if (kind === "C") this.beginCommand();
    if (kind === "D") this.endCommand();
    if (kind === "A" && !LESSER_PROMPT.test(body)) {
      if (this.command) this.endCommand();
      this.beginPrompt();
    }
  }

  private beginPrompt(): void {
    if (this.openPrompt && !this.openPrompt.isLost && this.isBlankSince(this.openPrompt.cell)) return;
    this.openPrompt = new Pin(this.xterm);
    this.addPrompt(this.openPrompt);
  }

  private isBlankSince(from: Cell): boolean {
    const to = { x: this.buffer.cursorX, y: this.cursorRow };
    return to.y - from.y < this.xterm.rows && textBetween(this.buffer, from, to).trim() === "";
  }

  private addPrompt(pin: Pin): void {
    this.prompts.push(pin);
    if (this.prompts.length > MAX_PINS) this.prompts.shift()?.dispose();
  }

  private beginCommand(): void {
    if (this.command && !this.command.end) return;
    const { buffer, xterm } = this;
    const above = Math.max(this.cursorRow - 1, 0);
    const typedAt = { x: 0, y: firstRowOf(buffer, above) };
    // After Ctrl+L, a shell draws its prompt again and does not mark it.
    if (this.openPrompt?.isLost) this.addPrompt(new Pin(xterm, typedAt));
    this.openPrompt = undefined;
    this.command?.start.dispose();
    this.command?.end?.dispose();
    this.command = { start: new Pin(xterm), line: textBetween(buffer, typedAt, { x: xterm.cols, y: above }) };
  }

  private endCommand(): void {
    // A replay may begin in the middle of a long output.
    if (!this.command && !this.openPrompt && this.buffer.baseY > 0) {
      this.command = { start: new Pin(this.xterm), line: "" };
      this.command.start.dispose();
    }
    const { command } = this;
    if (!command || command.end) return;
    command.end = new Pin(this.xterm);
    // bash puts its prompt after output with no line break, and at a resize draws it again from the row's start.
    if (this.buffer.cursorX > 0) command.kept = this.outputOf(command);
    if (command.left && ENDS_BY_MOVING.test(command.line)) {
      command.left.end.dispose();
      command.left.end = new Pin(this.xterm);
    }
  }

  /** A shell tells its folder only at the next prompt. So only the line can say that the output of `cd app && make` is from the new one. */
  private leaveFolder(path: string): void {
    const command = this.command?.left ? undefined : this.command;
    const movedFirst = command && MOVES.test(command.line) && !ENDS_BY_MOVING.test(command.line);
    const from = movedFirst ? command.start : command?.end;
    const folder = { path, end: new Pin(this.xterm, from?.cell) };
    if (command) command.left = folder;
    this.folders.push(folder);
    if (this.folders.length > MAX_PINS) this.folders.shift()?.end.dispose();
  }

  /** An erased prompt is gone. What lies above the other marks is still there. */
  private prepareForErase(part: unknown): void {
    if (part !== ERASE_ALL && part !== ERASE_BELOW) return;
    const first = part === ERASE_ALL ? this.buffer.baseY : this.cursorRow + 1;
    const { command } = this;
    if (command && part === ERASE_ALL) {
      if (command.end) command.kept = this.outputOf(command);
      else command.hasCleared = true;
    }
    command?.start.keepAbove(first);
    command?.end?.keepAbove(first);
    for (const { end } of this.folders) end.keepAbove(first);
  }

  /** After output with no line break at its end, zsh draws a sign in reverse video, and fills the row with spaces. */
  private withoutEndSign(end: Cell): Cell {
    const { buffer } = this;
    if (end.x > 0) return end;
    for (let y = end.y - 1; y >= Math.max(end.y - 2, 0); y--) {
      const line = buffer.getLine(y);
      const text = rowText(buffer, y);
      if (!text.trim() && line?.isWrapped) continue;
      for (let x = this.xterm.cols - 1; x >= 0 && /[%#] *$/.test(text); x--) {
        const cell = line?.getCell(x);
        if (cell?.getChars().trim()) return cell.isInverse() && cell.isBold() ? { x, y } : end;
      }
      break;
    }
    return end;
  }

  private forget(): void {
    this.prompts = [];
    this.folders = [];
    this.command = undefined;
    this.openPrompt = undefined;
  }
}
