import { type ReadonlySignal, signal } from "@preact/signals";
import { type Event, type PageAccess, Version } from "../types";
import { type Client, messageOf } from "./client";

export type ConnectionStatus =
  { kind: "connecting" | "connected" | "stopped" | "outdated" } | { kind: "failed" | "cannot-start"; reason: string };

/** A daemon's event stream, kept open. */
export interface EventStream {
  readonly status: ReadonlySignal<ConnectionStatus>;
  /** Set while the daemon is started or replaced at the user's request. */
  readonly asked: ReadonlySignal<boolean>;
  send(text: string): void;
}

export interface Launcher {
  Connect(startsAnother: boolean): Promise<PageAccess>;
  IsStopped(): Promise<boolean>;
  AwaitDaemon(): Promise<void>;
  StartFailure(): Promise<string>;
}

/** A daemon that was stopped is often being restarted, so the window waits this long before it says that none runs. */
const RESTART_MS = 1500;
/** If the holder is lost with its daemon twice within this time, they are not started again without the user. */
const CRASH_LOOP_MS = 10_000;
/** The pauses before each new try at a stream that was refused. A daemon that is on its way out may have taken the call. */
const REDIAL_MS = [10, 50, 200];
/** The close codes of a daemon that was told to stop, and of one that hands over to the next. Any other end is a fault. */
const GOING_AWAY = 1001;
const SERVICE_RESTART = 1012;

/**
 * Keeps the event stream open. The holder keeps the port from one daemon to the next, so a restart or a crash needs only
 * a new socket. If the holder is lost too, a daemon is started, though not after a deliberate stop.
 */
export class Connection implements EventStream {
  readonly status = signal<ConnectionStatus>({ kind: "connecting" });
  readonly asked = signal(false);
  private socket: WebSocket | undefined;
  private redialTimer: ReturnType<typeof setTimeout> | undefined;
  private crashedAt = 0;

  constructor(
    private readonly client: Client,
    private readonly launcher: Launcher,
    private readonly onEvent: (event: Event) => void,
  ) {}

  /** Starts the window's first daemon if none runs. A later one takes the user's request, or a crash. */
  async connect(startsAnother = false): Promise<void> {
    this.status.value = { kind: "connecting" };
    try {
      const access = await this.launcher.Connect(startsAnother);
      this.client.use(access);
      if (access.apiVersion < Version) this.status.value = { kind: "outdated" };
      else this.listen(() => this.explainFailure("The daemon refused the window's connection."));
    } catch (error) {
      if (!(await this.showStartFailure())) await this.explainFailure(messageOf(error));
    }
  }

  /** Connects at the user's request. It first lets go of a daemon that is to be replaced, so that its stop is not taken for the end. */
  async reconnect(replace?: () => Promise<void>): Promise<void> {
    this.letGo();
    this.status.value = { kind: "connecting" };
    this.asked.value = true;
    try {
      await replace?.();
    } finally {
      await this.connect(true);
    }
  }

  send(text: string): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(text);
  }

  private letGo(): void {
    clearTimeout(this.redialTimer);
    if (this.socket) this.socket.onclose = null;
    this.socket?.close();
  }

  private fail(reason: string): void {
    this.status.value = { kind: "failed", reason };
  }

  /** A stop may come while the window connects, and is no failure. */
  private async explainFailure(reason: string): Promise<void> {
    const before = this.status.value;
    const isStopped = await this.launcher.IsStopped();
    if (this.status.value !== before) return;
    if (isStopped) this.awaitRestart();
    else this.fail(reason);
  }

  /** Reports whether the holder says that no daemon can start. */
  private async showStartFailure(): Promise<boolean> {
    const before = this.status.value;
    const reason = await this.launcher.StartFailure();
    if (reason && this.status.value === before) {
      this.letGo();
      this.status.value = { kind: "cannot-start", reason };
      void this.awaitDaemon(this.status.value);
    }
    return reason !== "";
  }

  private listen(onRefused: (closeCode: number) => void): void {
    const socket = this.client.events();
    this.socket = socket;
    socket.onclose = ({ code }) => onRefused(code);
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as Event;
      this.onEvent(event);
      if (event.type !== "snapshot") return;
      this.status.value = { kind: "connected" };
      this.asked.value = false;
      socket.onclose = ({ code }) => {
        this.status.value = { kind: "connecting" };
        this.redial(code, 0);
      };
    };
  }

  private redial(closeCode: number, refusals: number): void {
    if (closeCode === GOING_AWAY) {
      this.awaitRestart();
      return;
    }
    void this.showStartFailure(); // the holder says nothing on the page's port, where the new socket would only wait
    this.listen((code) => {
      const pause = REDIAL_MS[refusals];
      if (code === GOING_AWAY || code === SERVICE_RESTART) this.redialAfter(REDIAL_MS[0], code, 0);
      else if (pause) this.redialAfter(pause, closeCode, refusals + 1);
      else this.daemonGone(closeCode);
    });
  }

  private redialAfter(pause: number | undefined, closeCode: number, refusals: number): void {
    this.redialTimer = setTimeout(() => this.redial(closeCode, refusals), pause);
  }

  /** Follows a daemon that someone else starts, unless the status has left those given, as when the user starts one. */
  private async awaitDaemon(...statuses: ConnectionStatus[]): Promise<void> {
    await this.launcher.AwaitDaemon();
    if (statuses.includes(this.status.value)) await this.connect();
  }

  private awaitRestart(): void {
    const waiting = this.status.value;
    const stopped: ConnectionStatus = { kind: "stopped" };
    setTimeout(() => {
      if (this.status.value === waiting) this.status.value = stopped;
    }, RESTART_MS);
    void this.awaitDaemon(waiting, stopped);
  }

  private daemonGone(closeCode: number): void {
    if (closeCode === SERVICE_RESTART) {
      this.awaitRestart(); // the next daemon was stopped at once
    } else if (Date.now() - this.crashedAt < CRASH_LOOP_MS) {
      this.fail("The daemon keeps stopping unexpectedly.");
      void this.awaitDaemon(this.status.value);
    } else {
      this.crashedAt = Date.now();
      void this.connect(true);
    }
  }
}
