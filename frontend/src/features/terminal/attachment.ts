import type { Terminal } from "@xterm/xterm";
import * as frames from "../../model/frames";
import type { AttachRequest } from "../../model/host/client";
import { Replay } from "../../model/replay";
import type * as api from "../../model/types";
import { CloseHostRestart } from "../../model/types";
import { isFocusReport } from "../../model/window/input/typed";
import { HistoryFeed, type HistoryTaker } from "./historyFeed";
import { type GiveBack, isTyped, LOST, Outbox } from "./outbox";

export interface AttachmentListener extends HistoryTaker {
  /** Whether keys may go to the program. */
  admit(keys: string): boolean;
  /** The terminal, as the daemon last told it. */
  terminal(): api.Terminal | undefined;
  /** Keys that were admitted will not be sent. */
  unsent: GiveBack;
  /** A socket opened, and knows nothing yet of the view's size or visibility. */
  opened(): void;
  /** A replay is about to replace what the terminal shows. */
  replacing(): void;
  /** Everything up to the end of a replay has been parsed. One that is not whole has only the screen, and its history follows. */
  live(isWhole: boolean): void;
  received(bytes: number): void;
  /** The output from here on assumes this size. */
  resize(size: frames.Size): void;
}

/** What an attachment to a host's terminal needs beyond that. */
export interface Link {
  isUp(): boolean;
  /** Keys were typed while there was no way to the host. They are not kept. */
  refused(keys: string): void;
  /** Keys that were typed before a drop did not arrive. They are not sent again. */
  lost(): void;
}

/** The pause before a socket is opened again begins short, as suits a restart, and doubles. */
const FIRST_PAUSE_MS = 10;
const LAST_PAUSE_MS = 500;
/** Random bytes in the name of a socket. */
const NAME_BYTES = 12;

/** Keeps one xterm.js in step with the daemon's terminal. */
export class Attachment {
  readonly history: HistoryFeed;
  private readonly replay: Replay;
  private socket: WebSocket | undefined;
  /** The socket that was used last for input. A new one is used once the daemon has spoken on it. */
  private used: { socket: WebSocket; name: string } | undefined;
  private readonly outbox: Outbox;
  private pause = FIRST_PAUSE_MS;
  private retry: ReturnType<typeof setTimeout> | undefined;
  private readonly encoder = new TextEncoder();
  private isDisposed = false;
  /** The encoded form of the key that is passing through xterm.js. */
  private encoded: string | undefined;
  private takesScreenFirst = true;

  // The rest serve only a host's terminal.
  /** Where the output that xterm.js was given ends. */
  private position = "";
  /** Set from losing a socket until the next speaks. The link may be down well before the host's state says so. */
  private isCutOff = false;

  constructor(
    private readonly xterm: Terminal,
    private readonly openSocket: (request: AttachRequest) => WebSocket,
    private readonly listener: AttachmentListener,
    private readonly link?: Link,
  ) {
    this.replay = new Replay(xterm);
    this.history = new HistoryFeed(xterm, listener);
    this.outbox = new Outbox(listener.terminal, listener.unsent);
    xterm.onData((keys) => {
      const bytes = this.encoder.encode(this.encoded ?? keys);
      this.encoded = undefined;
      // Turning focus reports on sends one at once, even when that is only history.
      if (this.replaying && isFocusReport(keys)) return;
      this.input(keys, bytes);
    });
    xterm.onBinary((keys) => {
      const bytes = Uint8Array.from(keys, (char) => char.charCodeAt(0));
      this.input(keys, bytes);
    });
  }

  get replaying(): boolean {
    return this.replay.underWay;
  }

  connect(): void {
    const name = randomName();
    const after = this.used?.name ?? "";
    const screenFirst = Number(this.takesScreenFirst);
    const request = { pid: this.listener.terminal()?.pid ?? 0, connection: name, after, screenFirst };
    const socket = this.openSocket(this.link ? { ...request, from: this.position } : request);
    this.socket = socket;
    this.history.cut();
    // Keys that are typed ahead of a view's first socket have crossed no gap.
    const followsGap = this.used !== undefined || !this.outbox.isEmpty;
    socket.onopen = () => this.listener.opened();
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const frame = frames.decodeFrame(data);
      if (this.used?.socket !== socket) {
        this.used = { socket, name };
        this.isCutOff = false;
        const taken = frame?.kind === "taken" ? frame.count : undefined;
        if (this.outbox.settleDrop(taken)) this.link?.lost();
        if (followsGap) this.outbox.resume(taken);
        this.flush();
      }
      this.receive(socket, frame);
    };
    socket.onclose = ({ code }) => {
      if (this.link && code !== CloseHostRestart) {
        this.isCutOff = true;
        this.dropInput();
      }
      this.retry = setTimeout(() => this.connect(), this.pause);
      this.pause = Math.min(2 * this.pause, LAST_PAUSE_MS);
    };
  }

  /** Keys wait for the next connection. */
  disconnect(): void {
    clearTimeout(this.retry);
    this.isCutOff = false;
    this.history.cut();
    if (!this.socket) return;
    this.socket.onclose = null;
    this.socket.onmessage = null;
    this.socket.close();
    this.socket = undefined;
  }

  /** Says that the link has dropped, so that nothing typed so far is sent after it. */
  dropInput(): void {
    if (this.outbox.drop()) this.link?.lost();
  }

  dispose(): void {
    this.isDisposed = true;
    this.history.forget();
    this.disconnect();
    this.outbox.abandon(LOST);
  }

  /**
   * Only the program that is there now gets the encoded form. A key that is held or kept for later is plain, as any program
   * can read it. One with no plain form, such as a release, neither scrolls nor counts as typing.
   */
  sendKey(plain: string, encoded: string): void {
    this.encoded = encoded;
    this.xterm.input(plain, plain !== "");
  }

  requestSize(size: frames.Size): void {
    send(this.socket, frames.resizeFrame(size));
  }

  setVisible(visible: boolean, isAside = false): void {
    send(this.socket, frames.visibleFrame(visible, isAside));
  }

  private input(keys: string, bytes: Uint8Array): void {
    if (this.link && (this.isCutOff || !this.link.isUp())) {
      if (isTyped(keys)) this.link.refused(keys);
      return;
    }
    if (!this.listener.admit(keys)) return;
    this.outbox.add(keys, bytes);
    this.flush();
  }

  private flush(): void {
    const socket = this.used?.socket;
    if (socket?.readyState === WebSocket.OPEN) this.outbox.flush((frame) => socket.send(frame));
  }

  /** xterm.js parses later and in slices, so whatever must follow earlier output waits in its queue. */
  private receive(socket: WebSocket, frame: frames.DaemonFrame | undefined): void {
    if (frame) this.history.pending?.addLive(frame);
    switch (frame?.kind) {
      case "output":
        this.position = frame.position ?? "";
        if (frame.bytes.length === 0) break;
        this.xterm.write(frame.bytes, () => send(socket, frames.ackFrame(frame.bytes.length)));
        this.listener.received(frame.bytes.length);
        break;
      case "size":
        this.xterm.write("", () => this.resize(socket, frame.size));
        break;
      case "reset":
        this.position = "";
        this.history.forget();
        this.xterm.write("", () => this.isDisposed || this.listener.replacing());
        this.replay.begin();
        break;
      case "live": {
        const isWhole = !this.history.pending;
        this.replay.end(() => this.isDisposed || this.listener.live(isWhole));
        this.pause = FIRST_PAUSE_MS;
        break;
      }
      case "history":
        this.receiveHistory(socket, frame.wrapped);
        break;
    }
    if (this.history.pending?.isTooLong) this.giveUpScreenFirst();
  }

  private receiveHistory(socket: WebSocket, frame: frames.DaemonFrame | undefined): void {
    this.history.receive(frame);
    if (frame?.kind !== "output") return;
    send(socket, frames.ackFrame(frame.bytes.length));
    this.listener.received(frame.bytes.length);
  }

  private giveUpScreenFirst(): void {
    this.takesScreenFirst = false;
    this.disconnect();
    this.connect();
  }

  /** A lost socket's sizes count too, since the next may go on where it ended. */
  private resize(socket: WebSocket | undefined, { cols, rows }: frames.Size): void {
    if (this.isDisposed) return;
    this.listener.resize({ cols, rows });
    const { cursorX, cursorY } = this.xterm.buffer.active;
    if (!this.replaying) send(socket, frames.cursorFrame(Math.min(cursorX, cols - 1), cursorY));
  }
}

function send(socket: WebSocket | undefined, frame: frames.ViewFrame): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(frame);
}

function randomName(): string {
  return frames.hex(crypto.getRandomValues(new Uint8Array(NAME_BYTES)));
}
