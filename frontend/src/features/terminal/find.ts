import { batch, signal } from "@preact/signals";
import type { Focus } from "../../model/window/focus";
import type { Selection } from "../../model/window/selection";

/** The one find bar that can be open. */
export class Find {
  readonly terminalId = signal("");
  /** Whether it was opened from the list beside a peek, where the keyboard then returns. */
  private fromList = false;

  constructor(
    private readonly selection: Selection,
    private readonly focus: Focus,
  ) {}

  open(): void {
    const id = this.selection.activeId.value;
    if (this.terminalId.value !== id) this.fromList = this.selection.canPeek && !this.focus.terminalId.value;
    batch(() => {
      this.terminalId.value = id;
      this.focus.request({ kind: "find" });
    });
  }

  isOpenIn(id: string): boolean {
    return this.terminalId.value === id;
  }

  /** Closes the bar, and leaves the keyboard where it is. */
  hide(): void {
    this.terminalId.value = "";
  }

  close(): void {
    const id = this.terminalId.value;
    this.hide();
    if (this.fromList && this.selection.canPeek) this.selection.focusList();
    else this.selection.show(id);
  }
}
