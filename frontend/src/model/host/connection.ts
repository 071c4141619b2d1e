import { signal } from "@preact/signals";
import { type Event, type PageAccess, Version } from "../types";
import { type Client, messageOf } from "./client";

export type ConnectionStatus =
  { kind: "connecting" | "connected" | "stopped" | "outdated" } | { kind: "failed"; reason: string };

export interface Launcher {
  Connect(): Promise<PageAccess>;
  AwaitDaemon(): Promise<void>;
}

/** A daemon that was stopped is often being restarted, so the window waits this long before it says that none runs. */
const RESTART_MS = 1500;
/** A daemon that dies twice within this time is not restarted again without the user. */
const CRASH_LOOP_MS = 10_000;
/** The close code of a WebSocket that ended with no close frame. */
const ABNORMAL_CLOSURE = 1006;

/** Keeps the event stream open, and starts the daemon again after a crash, though not after a deliberate stop. */
export class Connection {
  readonly status = signal<ConnectionStatus>({ kind: "connecting" });
  /** Set while the daemon is started or replaced at the user's request. */
  readonly asked = signal(false);
  private socket: WebSocket | undefined;
  private crashedAt = 0;

  constructor(
    private readonly client: Client,
    private readonly launcher: Launcher,
    private readonly onEvent: (event: Event) => void,
  ) {}

  /** Starts the daemon if none runs. */
  async connect(): Promise<void> {
    this.status.value = { kind: "connecting" };
    try {
      const access = await this.launcher.Connect();
      this.client.use(access);
      if (access.apiVersion < Version) this.status.value = { kind: "outdated" };
      else this.listen(() => this.fail("The daemon refused the window's connection."));
    } catch (error) {
      this.fail(messageOf(error));
    }
  }

  /** Connects at the user's request. It first lets go of a daemon that is to be replaced, so that its stop is not taken for the end. */
  async reconnect(replace?: () => Promise<void>): Promise<void> {
    if (this.socket) this.socket.onclose = null;
    this.socket?.close();
    this.status.value = { kind: "connecting" };
    this.asked.value = true;
    try {
      await replace?.();
    } finally {
      await this.connect();
    }
  }

  send(text: string): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(text);
  }

  private fail(reason: string): void {
    this.status.value = { kind: "failed", reason };
  }

  private listen(onRefused: () => void): void {
    const socket = this.client.events();
    this.socket = socket;
    socket.onclose = onRefused;
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as Event;
      this.onEvent(event);
      if (event.type !== "snapshot") return;
      this.status.value = { kind: "connected" };
      this.asked.value = false;
      socket.onclose = ({ code }) => {
        // The daemon may only have dropped a slow reader, so try it again before anything else.
        this.status.value = { kind: "connecting" };
        this.listen(() => this.daemonGone(code));
      };
    };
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
    if (closeCode !== ABNORMAL_CLOSURE) {
      this.awaitRestart();
    } else if (Date.now() - this.crashedAt < CRASH_LOOP_MS) {
      this.fail("The daemon keeps stopping unexpectedly.");
      void this.awaitDaemon(this.status.value);
    } else {
      this.crashedAt = Date.now();
      void this.connect();
    }
  }
}
