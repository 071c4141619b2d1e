import { signal } from "@preact/signals";
import { type Client, messageOf, Refusal } from "../../model/host/client";
import type { Turn } from "../../model/types";

const PAGE = 50;

export function idOf({ terminalId, startedAt }: Turn): string {
  return `turn-${terminalId}-${startedAt}`;
}

interface Found {
  /** What these turns were searched for, which lags behind what is typed. */
  text: string;
  turns: Turn[];
  hasMore: boolean;
}

/** The turns that match the latest search. The earlier ones stay on show until the answer comes. */
export class Search {
  readonly found = signal<Found | undefined>(undefined);
  readonly failure = signal<{ message: string; isOutdated: boolean } | undefined>(undefined);
  private request: AbortController | undefined;

  constructor(private readonly client: Client) {}

  /** The same text again keeps as many turns as were shown. */
  run(text: string): Promise<void> {
    const before = this.found.peek();
    return this.load(text, [], before?.text === text ? Math.max(before.turns.length, PAGE) : PAGE);
  }

  async more(): Promise<void> {
    const before = this.found.peek();
    if (before?.hasMore && !this.request) await this.load(before.text, before.turns, PAGE);
  }

  stop(): void {
    this.request?.abort();
    this.request = undefined;
  }

  private async load(text: string, shown: Turn[], limit: number): Promise<void> {
    this.stop();
    const request = new AbortController();
    this.request = request;
    const parameters = new URLSearchParams({ text, skip: String(shown.length), limit: String(limit) });
    try {
      const turns = await this.client.call<Turn[]>("GET", `history?${parameters}`, undefined, request.signal);
      if (request.signal.aborted) return;
      // A turn that has ended meanwhile moves the others down by one.
      const known = new Set(shown.map(idOf));
      const added = turns.filter((turn) => !known.has(idOf(turn)));
      this.found.value = { text, turns: [...shown, ...added], hasMore: turns.length === limit };
      this.failure.value = undefined;
    } catch (cause) {
      if (request.signal.aborted) return;
      this.failure.value = { message: messageOf(cause), isOutdated: cause instanceof Refusal && cause.isUnknownRoute };
    }
    this.request = undefined;
  }
}
