import type { Terminal } from "@xterm/xterm";
import * as api from "../daemon/types";
import { isFocusReport } from "../input/typed";

export interface Size {
  cols: number;
  rows: number;
}

export interface AttachmentListener {
  /** Whether keys may go to the program. */
  admit(keys: string): boolean;
  /** A socket opened, and knows nothing yet of the view's size or visibility. */
  opened(): void;
  /** Everything up to the end of a replay has been parsed. */
  live(): void;
  received(bytes: number): void;
}

const RECONNECT_MS = 500;
/** CAN ends any open sequence; xterm.js's full reset leaves a hidden cursor hidden. */
const RESET = "\x18\x1bc\x1b[?25h";
/** A replay is painted once, at its end: that is faster, and the one that follows a flood does not flicker. */
const HOLD_PAINT = "\x1b[?2026h";
const RELEASE_PAINT = "\x1b[?2026l";

/** Keeps one xterm.js in step with the daemon's terminal, by the frames of api/attach.go. */
export class Attachment {
  replaying = true;
  private socket: WebSocket | undefined;
  private unsent: Uint8Array<ArrayBuffer>[] = [];
  private retry: ReturnType<typeof setTimeout> | undefined;
  private readonly encoder = new TextEncoder();

  constructor(
    private readonly xterm: Terminal,
    private readonly openSocket: () => WebSocket,
    private readonly listener: AttachmentListener,
  ) {
    xterm.onData((keys) => {
      // Turning focus reports on sends one at once, even when that is only history.
      if (this.replaying && isFocusReport(keys)) return;
      if (listener.admit(keys)) this.input(this.encoder.encode(keys));
    });
    xterm.onBinary((keys) => listener.admit(keys) && this.input(Uint8Array.from(keys, (char) => char.charCodeAt(0))));
  }

  connect(): void {
    const socket = this.openSocket();
    this.socket = socket;
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => this.receive(socket, data);
    socket.onopen = () => {
      this.listener.opened();
      for (const frame of this.unsent.splice(0)) socket.send(frame);
    };
    socket.onclose = () => {
      this.retry = setTimeout(() => this.connect(), RECONNECT_MS);
    };
  }

  /** Keys that were meant for this daemon's terminal must not reach the new shell of the next. */
  disconnect(): void {
    clearTimeout(this.retry);
    this.unsent = [];
    if (!this.socket) return;
    this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  requestSize({ cols, rows }: Size): void {
    send(this.socket, pairFrame(api.FrameResize, cols, rows));
  }

  setVisible(visible: boolean): void {
    send(this.socket, Uint8Array.of(api.FrameVisible, Number(visible)));
  }

  private input(keys: Uint8Array): void {
    const frame = new Uint8Array(keys.length + 1);
    frame[0] = api.FrameInput;
    frame.set(keys, 1);
    if (this.socket && !send(this.socket, frame)) this.unsent.push(frame);
  }

  /** xterm.js parses later and in slices, so whatever must follow earlier output waits in its queue. */
  private receive(socket: WebSocket, data: ArrayBuffer): void {
    const frame = new DataView(data);
    switch (frame.getUint8(0)) {
      case api.FrameOutput:
        this.xterm.write(new Uint8Array(data, 1), () => this.acknowledge(socket, data.byteLength - 1));
        this.listener.received(data.byteLength - 1);
        break;
      case api.FrameSize:
        this.xterm.write("", () => this.resize(socket, frame.getUint16(1), frame.getUint16(3)));
        break;
      case api.FrameReset:
        this.xterm.write(RESET + HOLD_PAINT, () => (this.replaying = true));
        break;
      case api.FrameLive:
        this.xterm.write(RELEASE_PAINT, () => {
          this.replaying = false;
          this.listener.live();
        });
        break;
    }
  }

  private acknowledge(socket: WebSocket, bytes: number): void {
    const frame = Uint8Array.of(api.FrameAck, 0, 0, 0, 0);
    new DataView(frame.buffer).setUint32(1, bytes);
    send(socket, frame);
  }

  private resize(socket: WebSocket, cols: number, rows: number): void {
    if (socket !== this.socket) return;
    this.xterm.resize(cols, rows);
    const { cursorX, cursorY } = this.xterm.buffer.active;
    if (!this.replaying) send(socket, pairFrame(api.FrameCursor, Math.min(cursorX, cols - 1), cursorY));
  }
}

function send(socket: WebSocket | undefined, frame: Uint8Array<ArrayBuffer>): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(frame);
  return true;
}

function pairFrame(kind: number, first: number, second: number): Uint8Array<ArrayBuffer> {
  return Uint8Array.of(kind, first >> 8, first & 0xff, second >> 8, second & 0xff);
}
