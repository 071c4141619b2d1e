import { signal } from "@preact/signals";

export interface PooledView {
  /** An estimate, in bytes. */
  readonly memory: number;
  mount(container: HTMLElement): void;
  unmount(): void;
  dispose(): void;
}

/** What hidden views may take together: six short terminals, or 8,000 lines. WebKit needs half as much again. */
export const HIDDEN_BUDGET = 20 << 20;
/** Parsing a hidden flood would slow the pane in use, and one replay later is cheaper. No agent repaints this fast. */
export const HIDDEN_FLOOD_BYTES = 128 << 10;
const FLOOD_WINDOW_MS = 1000;

interface Hidden {
  since: number;
  bytes: number;
}

/** The live set. A hidden view stays attached within a budget; past it, the least recently shown is dropped. */
export class ViewPool<View extends PooledView> {
  readonly shown = signal<ReadonlySet<string>>(new Set());
  private readonly views = new Map<string, View>();
  /** Least recently shown first. */
  private readonly hidden = new Map<string, Hidden>();
  private readonly containers = new Map<string, HTMLElement>();

  constructor(private readonly create: (id: string) => View) {}

  get(id: string): View | undefined {
    return this.views.get(id);
  }

  show(id: string, container: HTMLElement): View {
    const view = this.views.get(id) ?? this.create(id);
    this.views.set(id, view);
    this.hidden.delete(id);
    this.containers.set(id, container);
    view.mount(container);
    this.shown.value = new Set(this.containers.keys());
    return view;
  }

  /** Does nothing if the view has moved on to another container. */
  hide(id: string, container: HTMLElement): void {
    if (this.containers.get(id) !== container) return;
    this.containers.delete(id);
    this.shown.value = new Set(this.containers.keys());
    const view = this.views.get(id);
    if (!view) return;
    view.unmount();
    this.hidden.set(id, { since: Date.now(), bytes: 0 });
    this.trim();
  }

  /** Notes output that has reached a view. Replays count too: a view that cannot keep up gets one after another. */
  grew(id: string, bytes: number): void {
    const hidden = this.hidden.get(id);
    if (!hidden) return;
    if (Date.now() - hidden.since > FLOOD_WINDOW_MS) Object.assign(hidden, { since: Date.now(), bytes: 0 });
    hidden.bytes += bytes;
    if (hidden.bytes > HIDDEN_FLOOD_BYTES) this.drop(id);
    else this.trim();
  }

  keepOnly(terminals: ReadonlyMap<string, unknown>): void {
    for (const id of this.views.keys()) if (!terminals.has(id)) this.drop(id);
  }

  private trim(): void {
    const memory = (id: string) => this.views.get(id)?.memory ?? 0;
    // One that can never fit must not push out the others first.
    for (const id of this.hidden.keys()) if (memory(id) > HIDDEN_BUDGET) this.drop(id);
    let used = [...this.hidden.keys()].reduce((sum, id) => sum + memory(id), 0);
    for (const id of this.hidden.keys()) {
      if (used <= HIDDEN_BUDGET) return;
      used -= memory(id);
      this.drop(id);
    }
  }

  private drop(id: string): void {
    const view = this.views.get(id);
    this.views.delete(id);
    this.hidden.delete(id);
    view?.dispose();
  }
}
