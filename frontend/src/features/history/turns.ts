import { signal } from "@preact/signals";
import { checkedList, hasTexts, isTime } from "../../model/host/checked";
import { messageOf, Refusal } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { Turn } from "../../model/types";

const PAGE = 50;
/** A new search waits this long for every host, so that it starts at the newest match. A slower one's turns come later. */
export const GATHER_MS = 500;

export interface HostTurn extends Turn {
  host: Host;
  /** When it ended, in milliseconds by this machine's clock. */
  ended: number;
}

export function idOf({ host, terminalId, startedAt }: HostTurn): string {
  return `turn-${host.name && `${host.name}:`}${terminalId}-${startedAt}`;
}

export interface Failure {
  host: Host;
  message: string;
  isOutdated: boolean;
}

interface Found {
  /** What these turns were searched for, which lags behind what is typed. */
  text: string;
  /** Newest first. */
  turns: HostTurn[];
  /** How many of them come before the first turn that is not fetched yet. */
  complete: number;
  failures: Failure[];
}

function isTurn(value: unknown): value is Turn {
  return (
    hasTexts<Turn>(value, "terminalId", "title", "cwd", "agent", "conversationId", "prompt", "reply", "outcome") &&
    hasTexts<Turn>(value, "startedAt", "endedAt") &&
    [value.startedAt, value.endedAt, value.queuedIn ?? value.startedAt].every(isTime)
  );
}

/** One host's matches for one text. */
class Source {
  turns: HostTurn[] = [];
  hasMore = false;
  hasAnswered = false;
  failure: Failure | undefined;
  /** What the host was like when it was last asked. */
  stamp: string | undefined;
  private request: AbortController | undefined;

  constructor(
    private readonly host: Host,
    private readonly text: string,
    private readonly onAnswer: () => void,
  ) {}

  /** Keeps as many turns as were shown. */
  reload(): Promise<void> {
    return this.load([], Math.max(this.turns.length, PAGE));
  }

  async more(): Promise<void> {
    if (!this.request) await this.load(this.turns, PAGE);
  }

  stop(): void {
    this.request?.abort();
    this.request = undefined;
  }

  private async load(shown: HostTurn[], limit: number): Promise<void> {
    const { host, text } = this;
    this.stop();
    const request = new AbortController();
    this.request = request;
    const parameters = new URLSearchParams({ text, skip: String(shown.length), limit: String(limit) });
    try {
      const answer = await host.client.call<unknown>("GET", `history?${parameters}`, undefined, request.signal);
      if (request.signal.aborted) return;
      const turns = checkedList(answer, isTurn, host.name)
        .slice(0, limit)
        .map((turn) => ({ ...turn, host, ended: Date.parse(host.localTime(turn.endedAt)) }));
      // A turn that has ended meanwhile moves the others down by one.
      this.turns = [...new Map([...shown, ...turns].map((turn) => [idOf(turn), turn])).values()];
      this.hasMore = turns.length === limit;
      this.failure = undefined;
    } catch (cause) {
      if (request.signal.aborted) return;
      this.hasMore = false;
      this.failure = { host, message: messageOf(cause), isOutdated: cause instanceof Refusal && cause.isUnknownRoute };
    }
    this.request = undefined;
    this.hasAnswered = true;
    this.onAnswer();
  }
}

/** Each host's own order stays as it is, even if its clock was once set back. */
function newestFirst(lists: HostTurn[][]): HostTurn[] {
  return lists
    .flatMap((turns) => {
      let rank = Number.POSITIVE_INFINITY;
      return turns.map((turn) => {
        rank = Math.min(rank, turn.ended);
        return { turn, rank };
      });
    })
    .sort((a, b) => b.rank - a.rank)
    .map(({ turn }) => turn);
}

/** The turns of all hosts that match the latest search. The earlier ones stay on show until the answers come. */
export class Search {
  readonly found = signal<Found | undefined>(undefined);
  private text: string | undefined;
  private readonly sources = new Map<Host, Source>();
  private gathering: ReturnType<typeof setTimeout> | undefined;

  /** Asks the hosts that `stamps` has. For the same text again, it asks only those whose stamp has changed. */
  run(text: string, stamps: ReadonlyMap<Host, string>): void {
    if (text !== this.text) this.begin(text);
    const gone = [...this.sources].filter(([host]) => !stamps.has(host));
    for (const [host, source] of gone) {
      source.stop();
      this.sources.delete(host);
    }
    for (const [host, stamp] of stamps) {
      const source = this.sources.get(host) ?? new Source(host, text, () => this.show());
      this.sources.set(host, source);
      if (source.stamp !== stamp) void source.reload();
      source.stamp = stamp;
    }
    if (gone.length > 0) this.show();
  }

  retry(): void {
    for (const source of this.sources.values()) if (source.failure) void source.reload();
  }

  /** Fetches what follows the turns that are complete. */
  async more(): Promise<void> {
    const found = this.found.peek();
    const last = found?.text === this.text ? found?.turns[found.complete - 1] : undefined;
    const source = last && this.sources.get(last.host);
    if (source?.hasMore) await source.more();
  }

  stop(): void {
    clearTimeout(this.gathering);
    for (const source of this.sources.values()) source.stop();
    this.sources.clear();
    this.text = undefined;
  }

  private begin(text: string): void {
    this.stop();
    this.text = text;
    this.gathering = setTimeout(() => {
      this.gathering = undefined;
      this.show();
    }, GATHER_MS);
  }

  private show(): void {
    const sources = [...this.sources.values()];
    const answered = sources.filter((source) => source.hasAnswered);
    if (answered.length === 0 || (this.gathering !== undefined && answered.length < sources.length)) return;
    const turns = newestFirst(answered.map((source) => source.turns));
    const lasts = new Set(answered.filter((source) => source.hasMore).map((source) => source.turns.at(-1)));
    this.found.value = {
      text: this.text ?? "",
      turns,
      complete: turns.findIndex((turn) => lasts.has(turn)) + 1 || turns.length,
      failures: answered.flatMap((source) => source.failure ?? []),
    };
  }
}
