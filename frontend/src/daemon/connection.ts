import { signal } from "@preact/signals";
import { type Client, messageOf } from "./client";
import { type Event, type PageAccess, Version } from "./types";

export type ConnectionStatus =
  { kind: "connecting" | "connected" | "stopped" | "outdated" } | { kind: "failed"; reason: string };

/** A daemon that dies twice within this time is not restarted again without the user. */
const CRASH_LOOP_MS = 10_000;
/** The close code of a WebSocket that ended with no close frame. */
const ABNORMAL_CLOSURE = 1006;

/** Keeps the event stream open, and starts the daemon again after a crash, though not after a deliberate stop. */
export class Connection {
  readonly status = signal<ConnectionStatus>({ kind: "connecting" });
  private socket: WebSocket | undefined;
  private crashedAt = 0;

  constructor(
    private readonly client: Client,
    private readonly requestAccess: () => Promise<PageAccess>,
    private readonly onEvent: (event: Event) => void,
  ) {}

  /** Starts the daemon if none runs. */
  async connect(): Promise<void> {
    this.status.value = { kind: "connecting" };
    try {
      const access = await this.requestAccess();
      this.client.use(access);
      if (access.apiVersion < Version) this.status.value = { kind: "outdated" };
      else this.listen(() => this.fail("The daemon refused the window's connection."));
    } catch (error) {
      this.fail(messageOf(error));
    }
  }

  /** Lets go of the daemon while it is replaced, so that its stop is not taken for the end. */
  async reconnectAfter(replace: () => Promise<void>): Promise<void> {
    if (this.socket) this.socket.onclose = null;
    this.socket?.close();
    this.status.value = { kind: "connecting" };
    try {
      await replace();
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
      socket.onclose = ({ code }) => {
        // The daemon may only have dropped a slow reader, so try it again before anything else.
        this.status.value = { kind: "connecting" };
        this.listen(() => this.daemonGone(code));
      };
    };
  }

  private daemonGone(closeCode: number): void {
    if (closeCode !== ABNORMAL_CLOSURE) {
      this.status.value = { kind: "stopped" };
    } else if (Date.now() - this.crashedAt < CRASH_LOOP_MS) {
      this.fail("The daemon keeps stopping unexpectedly.");
    } else {
      this.crashedAt = Date.now();
      void this.connect();
    }
  }
}
