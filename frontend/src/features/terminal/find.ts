import { batch, signal } from "@preact/signals";
import type { Focus } from "../../model/window/focus";
import type { Selection } from "../../model/window/selection";
import type { Query } from "./search/matches";

/** The terminals whose find bars are open, and what each looks for. A bar itself lasts only while its pane shows. */
export class Find {
  private readonly queries = signal<ReadonlyMap<string, Query>>(new Map());
  /** What a bar that opens starts with. */
  private latest: Query = { text: "", matchesCase: false, isRegex: false };
  /** Whether it was opened from the list beside a peek, where the keyboard then returns. */
  private fromList = false;

  constructor(
    private readonly selection: Selection,
    private readonly focus: Focus,
  ) {}

  open(): void {
    const id = this.selection.activeId.value;
    if (!this.isOpenIn(id)) this.fromList = this.selection.canPeek && !this.focus.terminalId.value;
    batch(() => {
      this.change(id, {});
      this.focus.request({ kind: "find", id });
    });
  }

  isOpenIn(id: string): boolean {
    return this.queries.value.has(id);
  }

  queryIn(id: string): Query {
    return this.queries.value.get(id) ?? this.latest;
  }

  change(id: string, patch: Partial<Query>): Query {
    this.latest = { ...this.queryIn(id), ...patch };
    this.queries.value = new Map(this.queries.value).set(id, this.latest);
    return this.latest;
  }

  /** Closes the bar, and leaves the keyboard where it is. */
  hide(id = this.selection.activeId.value): void {
    this.queries.value = new Map([...this.queries.value].filter(([other]) => other !== id));
  }

  close(id: string): void {
    this.hide(id);
    if (this.fromList && this.selection.canPeek) this.selection.focusList();
    else this.selection.show(id);
  }
}
