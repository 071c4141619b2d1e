import type { Terminal } from "@xterm/xterm";
import * as frames from "../../model/frames";
import { Replay } from "../../model/replay";
import { isFocusReport, isMouseReport } from "../../model/window/input/typed";

export interface AttachmentListener {
  /** Whether keys may go to the program. */
  admit(keys: string): boolean;
  /** Keys that were admitted have no socket left to go by. */
  unsent(keys: string): void;
  /** A socket opened, and knows nothing yet of the view's size or visibility. */
  opened(): void;
  /** Everything up to the end of a replay has been parsed. */
  live(): void;
  received(bytes: number): void;
}

const RECONNECT_MS = 500;

/** Keeps one xterm.js in step with the daemon's terminal. */
export class Attachment {
  private readonly replay: Replay;
  private socket: WebSocket | undefined;
  /** Input that waits for a socket to open. */
  private waiting: { keys: string; frame: frames.ViewFrame }[] = [];
  private retry: ReturnType<typeof setTimeout> | undefined;
  private readonly encoder = new TextEncoder();

  constructor(
    private readonly xterm: Terminal,
    private readonly openSocket: () => WebSocket,
    private readonly listener: AttachmentListener,
  ) {
    this.replay = new Replay(xterm);
    xterm.onData((keys) => {
      // Turning focus reports on sends one at once, even when that is only history.
      if (this.replaying && isFocusReport(keys)) return;
      if (listener.admit(keys)) this.input(keys, this.encoder.encode(keys));
    });
    xterm.onBinary((keys) => {
      const bytes = Uint8Array.from(keys, (char) => char.charCodeAt(0));
      if (listener.admit(keys)) this.input(keys, bytes);
    });
  }

  get replaying(): boolean {
    return this.replay.underWay;
  }

  connect(): void {
    const socket = this.openSocket();
    this.socket = socket;
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => this.receive(socket, data);
    socket.onopen = () => {
      this.listener.opened();
      for (const { frame } of this.waiting.splice(0)) socket.send(frame);
    };
    socket.onclose = () => {
      this.retry = setTimeout(() => this.connect(), RECONNECT_MS);
    };
  }

  /** Keys that were meant for this daemon's terminal must not reach the new shell of the next. */
  disconnect(): void {
    clearTimeout(this.retry);
    this.giveBack();
    if (!this.socket) return;
    this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  requestSize(size: frames.Size): void {
    send(this.socket, frames.resizeFrame(size));
  }

  setVisible(visible: boolean): void {
    send(this.socket, frames.visibleFrame(visible));
  }

  private input(keys: string, bytes: Uint8Array): void {
    const frame = frames.inputFrame(bytes);
    if (send(this.socket, frame)) return;
    this.waiting.push({ keys, frame });
    if (!this.socket) this.giveBack();
  }

  /** Reports of the mouse and of focus are nothing that the user would miss. */
  private giveBack(): void {
    const input = this.waiting.splice(0).map(({ keys }) => keys);
    const typed = input.filter((keys) => !isFocusReport(keys) && !isMouseReport(keys));
    if (typed.length > 0) this.listener.unsent(typed.join(""));
  }

  /** xterm.js parses later and in slices, so whatever must follow earlier output waits in its queue. */
  private receive(socket: WebSocket, data: ArrayBuffer): void {
    const frame = frames.decodeFrame(data);
    switch (frame?.kind) {
      case "output":
        this.xterm.write(frame.bytes, () => send(socket, frames.ackFrame(frame.bytes.length)));
        this.listener.received(frame.bytes.length);
        break;
      case "size":
        this.xterm.write("", () => this.resize(socket, frame.size));
        break;
      case "reset":
        this.replay.begin();
        break;
      case "live":
        this.replay.end(() => this.listener.live());
        break;
    }
  }

  private resize(socket: WebSocket, { cols, rows }: frames.Size): void {
    if (socket !== this.socket) return;
    this.xterm.resize(cols, rows);
    const { cursorX, cursorY } = this.xterm.buffer.active;
    if (!this.replaying) send(socket, frames.cursorFrame(Math.min(cursorX, cols - 1), cursorY));
  }
}

function send(socket: WebSocket | undefined, frame: frames.ViewFrame): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(frame);
  return true;
}
