import type { Terminal } from "@xterm/xterm";
import * as frames from "../../model/frames";
import type { AttachRequest } from "../../model/host/client";
import { Replay } from "../../model/replay";
import type * as api from "../../model/types";
import { isFocusReport } from "../../model/window/input/typed";
import { type GiveBack, LOST, Outbox } from "./outbox";

export interface AttachmentListener {
  /** Whether keys may go to the program. */
  admit(keys: string): boolean;
  /** The terminal, as the daemon last told it. */
  terminal(): api.Terminal | undefined;
  /** Keys that were admitted will not be sent. */
  unsent: GiveBack;
  /** A socket opened, and knows nothing yet of the view's size or visibility. */
  opened(): void;
  /** Everything up to the end of a replay has been parsed. */
  live(): void;
  received(bytes: number): void;
}

/** The pause before a socket is opened again begins short, as suits a restart, and doubles. */
const FIRST_PAUSE_MS = 10;
const LAST_PAUSE_MS = 500;
/** Random bytes in the name of a socket. */
const NAME_BYTES = 12;

/** Keeps one xterm.js in step with the daemon's terminal. */
export class Attachment {
  private readonly replay: Replay;
  private socket: WebSocket | undefined;
  /** The socket that was used last for input. A new one is used once the daemon has spoken on it. */
  private used: { socket: WebSocket; name: string } | undefined;
  private readonly outbox: Outbox;
  private pause = FIRST_PAUSE_MS;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private readonly encoder = new TextEncoder();

  constructor(
    private readonly xterm: Terminal,
    private readonly openSocket: (request: AttachRequest) => WebSocket,
    private readonly listener: AttachmentListener,
  ) {
    this.replay = new Replay(xterm);
    this.outbox = new Outbox(listener.terminal, listener.unsent);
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
    const name = randomName();
    const after = this.used?.name ?? "";
    const socket = this.openSocket({ pid: this.listener.terminal()?.pid ?? 0, connection: name, after });
    this.socket = socket;
    // Keys that are typed ahead of a view's first socket have crossed no gap.
    const followsGap = this.used !== undefined || !this.outbox.isEmpty;
    socket.onopen = () => this.listener.opened();
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const frame = frames.decodeFrame(data);
      if (this.used?.socket !== socket) {
        this.used = { socket, name };
        if (followsGap) this.outbox.resume(frame?.kind === "taken" ? frame.count : undefined);
        this.flush();
      }
      this.receive(socket, frame);
    };
    socket.onclose = () => {
      this.retry = setTimeout(() => this.connect(), this.pause);
      this.pause = Math.min(2 * this.pause, LAST_PAUSE_MS);
    };
  }

  /** Keys wait for the next connection. */
  disconnect(): void {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onclose = null;
    this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
  }

  dispose(): void {
    this.disconnect();
    this.outbox.abandon(LOST);
  }

  requestSize(size: frames.Size): void {
    send(this.socket, frames.resizeFrame(size));
  }

  setVisible(visible: boolean): void {
    send(this.socket, frames.visibleFrame(visible));
  }

  private input(keys: string, bytes: Uint8Array): void {
    this.outbox.add(keys, bytes);
    this.flush();
  }

  private flush(): void {
    const socket = this.used?.socket;
    if (socket?.readyState === WebSocket.OPEN) this.outbox.flush((frame) => socket.send(frame));
  }

  /** xterm.js parses later and in slices, so whatever must follow earlier output waits in its queue. */
  private receive(socket: WebSocket, frame: frames.DaemonFrame | undefined): void {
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
        this.pause = FIRST_PAUSE_MS;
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

function send(socket: WebSocket | undefined, frame: frames.ViewFrame): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
}

function randomName(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(NAME_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
