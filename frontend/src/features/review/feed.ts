import { batch, computed, effect, signal } from "@preact/signals";
import { asSentence } from "../../model/describe";
import { messageOf, outdatedHost, Refusal } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { Diff } from "../../model/types";
import type { ReviewSubject } from "../../model/window/review";
import type { WindowState } from "../../model/window/state";
import { getDiff } from "./calls";

/** The pause between two looks at the checkout, while its agent works and otherwise. */
const WORKING_MS = 1000;
const RESTING_MS = 3000;
/** In a repository where a look is slow, the pause is this many times as long as the look. */
const PAUSE_PER_LOOK = 5;
const MAX_PAUSE_MS = 30_000;

const NOT_FOUND = 404;
const OLD_DAEMON = "The daemon is older than this window. Restart the daemon to see changes.";

/** Keeps a subject's diff up to date, for as long as somebody can see it. */
export class Feed {
  readonly diff = signal<Diff | undefined>(undefined);
  /** Why the latest look failed. */
  readonly failure = signal("");
  /** The failure is only that there is no such turn. */
  readonly lacksTurn = signal(false);
  readonly isDaemonOld = computed(() => this.failure.value === OLD_DAEMON);
  readonly isHostOld = signal(false);
  private readonly refreshes = signal(0);

  constructor(
    private readonly host: Host,
    private readonly win: WindowState,
    private readonly subject: ReviewSubject,
  ) {}

  /** Returns the function that stops it. */
  start(): () => void {
    const { host, win, subject } = this;
    const isWorking = computed(() => host.terminal(subject.terminalId)?.state === "working");
    return effect(() => {
      void this.refreshes.value;
      if (!win.visible.value || !host.isConnected) return;
      const stop = new AbortController();
      void this.follow(isWorking.value ? WORKING_MS : RESTING_MS, stop.signal);
      return () => stop.abort();
    });
  }

  refresh(): void {
    this.refreshes.value++;
  }

  private async follow(pauseMs: number, stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      const began = performance.now();
      await this.look(stop);
      if (this.subject.turn && !this.diff.peek()?.running) return;
      const pause = Math.min(Math.max(pauseMs, (performance.now() - began) * PAUSE_PER_LOOK), MAX_PAUSE_MS);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  private async look(stop: AbortSignal): Promise<void> {
    try {
      const diff = await getDiff(this.host.client, this.subject, this.diff.peek()?.id, stop);
      if (stop.aborted) return;
      batch(() => {
        this.failure.value = "";
        if (diff) this.diff.value = diff;
      });
    } catch (cause) {
      if (stop.aborted) return;
      const refusal = cause instanceof Refusal ? cause : undefined;
      this.isHostOld.value = outdatedHost(cause) !== undefined;
      this.lacksTurn.value = refusal?.status === NOT_FOUND;
      this.failure.value = refusal?.isDaemonOld ? OLD_DAEMON : asSentence(messageOf(cause));
    }
  }
}
