import { effect, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { checkedList, hasTexts, isListOf, isTime } from "../../model/host/checked";
import { messageOf } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { Glance, Span } from "../../model/types";
import { useWindow } from "../../ui/context";

/** Screens change without events, so they are fetched, at a pace that still reads as live. */
const REFRESH_MS = 1500;
/** Answers of several hosts that come within this time are drawn together. */
const GATHER_MS = 150;
const PHASES = ["working", "waiting", "idle"];

/** One host's latest answer. After a failure, that is the one before. */
interface Answer {
  byTerminal: ReadonlyMap<string, Glance>;
  error: string;
}

/** Each terminal's branch, words, last lines and timeline. The API calls one a Glance. */
export interface Summaries {
  byHost: ReadonlyMap<Host, Answer>;
  at: number;
}

function isSpan(value: unknown): value is Span {
  return hasTexts<Span>(value, "start", "phase") && isTime(value.start) && PHASES.includes(value.phase);
}

function isGlance(value: unknown): value is Glance {
  return (
    hasTexts<Glance>(value, "terminalId", "branch") &&
    typeof (value.words ?? "") === "string" &&
    isListOf(value.lastLines, (line) => typeof line === "string") &&
    isListOf(value.timeline, isSpan)
  );
}

async function load(host: Host): Promise<Answer["byTerminal"]> {
  const glances = checkedList(await host.client.glances(), isGlance, host.name);
  const byOurClock = (span: Span) => ({ ...span, start: host.localTime(span.start) });
  return new Map(glances.map((each) => [each.terminalId, { ...each, timeline: each.timeline.map(byOurClock) }]));
}

/** Asks each host at its own pace, so that a slow one delays no other. */
export class SummaryFeed {
  readonly summaries = signal<Summaries>({ byHost: new Map(), at: Date.now() });
  private readonly answers = new Map<Host, Answer>();
  private drawTimer: ReturnType<typeof setTimeout> | undefined;

  /** Fetches until the returned function is called. */
  follow(host: Host): () => void {
    let open = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = async () => {
      const answer = await load(host).then(
        (byTerminal) => ({ byTerminal, error: "" }),
        (error) => ({ byTerminal: this.answers.get(host)?.byTerminal ?? new Map(), error: messageOf(error) }),
      );
      if (!open) return;
      this.answers.set(host, answer);
      if (host.name) this.drawTimer ??= setTimeout(() => this.draw(), GATHER_MS);
      else this.draw();
      timer = setTimeout(refresh, REFRESH_MS);
    };
    void refresh();
    return () => {
      open = false;
      clearTimeout(timer);
    };
  }

  private draw(): void {
    clearTimeout(this.drawTimer);
    this.drawTimer = undefined;
    this.summaries.value = { byHost: new Map(this.answers), at: Date.now() };
  }
}

/** Fetches for as long as the dashboard is open in a visible window. */
export function useSummaries(): Summaries {
  const { hosts, visible } = useWindow();
  const feed = useMemo(() => new SummaryFeed(), []);
  useLayoutEffect(
    () => hosts.each((host) => effect(() => (visible.value && host.isLinked ? feed.follow(host) : undefined))),
    [hosts, visible, feed],
  );
  return feed.summaries.value;
}
