import { signal } from "@preact/signals";
import { onHost } from "../../../model/describe";
import { messageOf, Refusal } from "../../../model/host/client";
import type { Host } from "../../../model/host/host";
import type { MergePlan, MergeResult, NewMerge } from "../../../model/types";
import type { WindowState } from "../../../model/window/state";

/** The status with which the daemon refuses a merge whose plan has changed. */
const CHANGED = 412;

export type Stage =
  | { name: "looking" }
  | { name: "unavailable"; reason: string }
  | { name: "asking"; plan: MergePlan; error?: string }
  | { name: "merging"; plan: MergePlan; isCancelled?: boolean }
  | { name: "ended"; plan: MergePlan; result: MergeResult };

/** The merges that go on, or have failed, behind a dialog that was hidden. */
const hidden = new Map<string, MergeFlow>();

/** The commit messages that no merge has used yet, by worktree. They outlast a failure that the agent is to mend. */
const typedMessages = new Map<string, string>();

/** Whoever squashes once usually does so again. */
let squashedLast = false;

/** A worktree that is no workspace may have the same id on two hosts. */
function keyOf(host: Host, id: string): string {
  return `${host.name}/${id}`;
}

/** Makes "Fix login" of "fix/login". */
function sentenceOf(name: string): string {
  const words = name.replace(/[-_/]+/g, " ").trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function explain(error: unknown): string {
  if (error instanceof Refusal && error.isDaemonOld) {
    return "The daemon is from before the update, and cannot do this. Restart the daemon first.";
  }
  return messageOf(error);
}

/** One worktree's merge, from the first look to its end. */
export class MergeFlow {
  readonly stage = signal<Stage>({ name: "looking" });
  readonly commit = signal(true);
  readonly squash = signal(squashedLast);
  private readonly typedMessage = signal<string | undefined>(undefined);
  private readonly key: string;
  private readonly route: string;
  private looking = new AbortController();
  private isShown = true;

  private constructor(
    private readonly host: Host,
    private readonly win: WindowState,
    id: string,
  ) {
    this.key = keyOf(host, id);
    this.route = `workspaces/${id}/merge`;
    this.typedMessage.value = typedMessages.get(this.key);
  }

  static show(host: Host, win: WindowState, id: string): MergeFlow {
    const known = hidden.get(keyOf(host, id));
    hidden.delete(keyOf(host, id));
    const flow = known ?? new MergeFlow(host, win, id);
    flow.isShown = true;
    if (!known) void flow.look();
    return flow;
  }

  commitsFirst(plan: MergePlan): boolean {
    return this.commit.value && plan.uncommittedCount > 0;
  }

  /** Undefined if the merge makes no commit that needs one. */
  message(plan: MergePlan): string | undefined {
    if (!this.squash.value && !this.commitsFirst(plan)) return undefined;
    return this.typedMessage.value ?? ((this.squash.value && plan.squashMessage) || sentenceOf(plan.name));
  }

  get isMessageTyped(): boolean {
    return this.typedMessage.peek() !== undefined;
  }

  type(message: string): void {
    this.typedMessage.value = message;
    if (message) typedMessages.set(this.key, message);
    else typedMessages.delete(this.key);
  }

  hasWork(plan: MergePlan): boolean {
    return plan.commitCount > 0 || this.commitsFirst(plan);
  }

  async look(error?: string): Promise<void> {
    this.looking = new AbortController();
    this.stage.value = { name: "looking" };
    try {
      const plan = await this.host.client.call<MergePlan>("GET", this.route, undefined, this.looking.signal);
      this.stage.value = { name: "asking", plan, error };
    } catch (cause) {
      this.stage.value = { name: "unavailable", reason: explain(cause) };
    }
  }

  async merge(plan: MergePlan): Promise<void> {
    const request: NewMerge = {
      token: plan.token,
      commit: this.commitsFirst(plan),
      squash: this.squash.value,
      message: this.message(plan),
    };
    squashedLast = this.squash.value;
    this.stage.value = { name: "merging", plan };
    try {
      const result = await this.host.client.call<MergeResult>("POST", this.route, request);
      if (!result.failure) typedMessages.delete(this.key);
      this.stage.value = { name: "ended", plan, result };
      if (!this.isShown) this.tell(plan, result);
    } catch (cause) {
      const hasChanged = cause instanceof Refusal && cause.status === CHANGED;
      if (!this.isShown) {
        hidden.delete(this.key);
        this.win.overlays.fail(cause);
      } else if (hasChanged) await this.look("This has changed meanwhile, so nothing was merged. Please look again.");
      else this.stage.value = { name: "asking", plan, error: explain(cause) };
    }
  }

  /** The merge's own answer tells whether this came in time. */
  cancel(): void {
    const stage = this.stage.peek();
    if (stage.name !== "merging") return;
    this.stage.value = { ...stage, isCancelled: true };
    this.host.client.call("DELETE", this.route).catch((cause) => this.win.overlays.fail(cause));
  }

  /** The dialog has gone. A merge goes on without it. */
  leave(): void {
    this.looking.abort();
    this.isShown = false;
    if (this.stage.peek().name === "merging") hidden.set(this.key, this);
  }

  /** Never opens a dialog under the fingers of a user who has turned away. */
  private tell({ name, target }: MergePlan, { failure, notes = [] }: MergeResult): void {
    const { overlays } = this.win;
    const summary = onHost(this.host.name, failure?.summary ?? `${name} is merged into ${target}.`);
    if (notes.length > 0 || (failure && failure.cause !== "cancelled")) {
      hidden.set(this.key, this);
      overlays.fail(`${summary} Choose Merge on ${name} for the details.`);
    } else {
      hidden.delete(this.key);
      overlays.say(summary);
    }
  }
}
