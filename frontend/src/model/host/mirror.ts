import { signal } from "@preact/signals";
import type { Event } from "../types";
import type { Client } from "./client";
import type { ConnectionStatus, EventStream } from "./connection";

/** The local daemon ends a stream that falls behind. Whatever else ends one, the local stream soon tells of it. */
const REDIAL_MS = 500;

/** A host's event stream, from the copy that the local daemon keeps. It stays open while the link is down. */
export class Mirror implements EventStream {
  readonly status = signal<ConnectionStatus>({ kind: "connecting" });
  readonly asked = signal(false);
  private socket: WebSocket | undefined;
  private redialTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly client: Client,
    private readonly onEvent: (event: Event) => void,
  ) {}

  open(): void {
    this.close();
    const socket = this.client.events();
    this.socket = socket;
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as Event;
      this.onEvent(event);
      if (event.type === "snapshot") this.status.value = { kind: "connected" };
    };
    socket.onclose = () => {
      this.close();
      this.redialTimer = setTimeout(() => this.open(), REDIAL_MS);
    };
  }

  close(): void {
    const { socket } = this;
    clearTimeout(this.redialTimer);
    if (!socket) return;
    this.socket = undefined;
    socket.onmessage = null;
    socket.onclose = null;
    socket.close();
    this.status.value = { kind: "connecting" };
  }

  send(text: string): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(text);
  }
}
