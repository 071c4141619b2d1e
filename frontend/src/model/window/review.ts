import { batch, computed, effect, signal } from "@preact/signals";
import type { Host } from "../host/host";
import type { Since } from "../types";
import type { Focus } from "./focus";
import type { Selection } from "./selection";

/** Whose changes to show, and from where. */
export interface ReviewSubject {
  terminalId: string;
  since: Since;
  /** When a past turn started, in RFC 3339. Its terminal may have closed since. */
  turn?: string;
  /** The host of a past turn. Any other subject is on its terminal's. */
  host?: Host;
  /** What to call a past turn. */
  title?: string;
}

/** What the commands that otherwise go to a terminal's text do while the panel has the keyboard. */
export type ReviewEdits = Record<"copy" | "find" | "selectAll" | "top" | "bottom", () => unknown>;

/** How much of the room beside the sidebar the panel takes. */
export const DEFAULT_SHARE = 0.55;
const MIN_SHARE = 0.2;
const MAX_SHARE = 0.85;

/** The panel of changes. It stands beside the selected tab and follows the selection, unless it shows a past turn. */
export class Review {
  readonly since = signal<Since>("turn");
  readonly hasKeyboard = signal(false);
  readonly listsFiles = signal(true);
  readonly share = signal(DEFAULT_SHARE);
  edits: ReviewEdits | undefined;
  private readonly isOpen = signal(false);
  private readonly pastTurn = signal<ReviewSubject | undefined>(undefined);

  /** What the panel shows, or nothing while it is not on screen. */
  readonly subject = computed((): ReviewSubject | undefined => {
    if (this.pastTurn.value) return this.pastTurn.value;
    const terminalId = this.isOpen.value && this.selection.showsTabs && this.selection.activeId.value;
    return terminalId ? { terminalId, since: this.since.value } : undefined;
  });

  constructor(
    private readonly selection: Selection,
    private readonly focus: Focus,
  ) {}

  /** Shows the panel with the keyboard in it. A past turn opens beside whatever is shown, and stays until that goes. */
  open(subject: ReviewSubject): void {
    batch(() => {
      if (subject.turn) {
        this.showPastTurn(subject);
      } else {
        this.pastTurn.value = undefined;
        this.selection.open(subject.terminalId);
        this.since.value = subject.since;
        this.isOpen.value = true;
      }
      this.focus.request({ kind: "review" });
    });
  }

  close(): void {
    batch(() => {
      this.pastTurn.value = undefined;
      this.isOpen.value = false;
      this.leave();
    });
  }

  /** Gives the keyboard back to what the panel stands beside. */
  leave(): void {
    this.focus.request(undefined);
    this.selection.returnFocus();
  }

  /** Opens the panel, or else brings the keyboard to it, or else closes it. */
  toggle(): void {
    const terminalId = this.selection.activeId.value;
    if (this.subject.value && this.hasKeyboard.value) this.close();
    else if (this.subject.value) this.focus.request({ kind: "review" });
    else if (terminalId) this.open({ terminalId, since: this.since.value });
  }

  resize(share: number): void {
    this.share.value = Math.min(Math.max(share, MIN_SHARE), MAX_SHARE);
  }

  private showPastTurn(subject: ReviewSubject): void {
    const { page, selectedId } = this.selection;
    const beside = () => page.value ?? selectedId.value;
    const openedBeside = beside();
    this.pastTurn.value = subject;
    const stop = effect(() => {
      if (this.pastTurn.value !== subject) stop();
      else if (beside() !== openedBeside) this.pastTurn.value = undefined;
    });
  }
}
