import { arrange, terminalIds } from "../tree";
import type { Layout, Tab, TabChange } from "../types";

/** How a tab's panes share its room. */
export type Arrangement = Pick<TabChange, "root" | "zoomed">;

/** An event follows its answer at once. After this long, another client has changed the tab again. */
const EVENT_PATIENCE_MS = 2000;

interface Preview {
  arrangement: Arrangement;
  isAccepted: boolean;
}

const shapeOf = ({ root, zoomed }: Tab) => JSON.stringify([arrange(root).panes, zoomed]);
const panesOf = ({ root }: Tab) => terminalIds(root).toSorted().join();

/**
 * The layout as the daemon told it, under what the user has asked for since. The event for one step of a divider
 * comes when the user is several steps on, and must not take the divider back.
 */
export class Previews {
  private readonly byTab = new Map<string, Preview>();

  constructor(
    private told: Layout,
    private readonly show: (layout: Layout) => void,
  ) {}

  tell(layout: Layout): void {
    this.told = layout;
    for (const [tabId, { arrangement, isAccepted }] of this.byTab) {
      const tab = layout.tabs.find(({ id }) => id === tabId);
      const wanted = tab && { ...tab, ...arrangement };
      const isOutdated = !wanted || panesOf(wanted) !== panesOf(tab);
      if (isOutdated || (isAccepted && shapeOf(wanted) === shapeOf(tab))) this.byTab.delete(tabId);
    }
    const preview = (tab: Tab) => {
      const arrangement = this.byTab.get(tab.id)?.arrangement;
      return arrangement ? { ...tab, ...arrangement } : tab;
    };
    this.show(this.byTab.size > 0 ? { ...layout, tabs: layout.tabs.map(preview) } : layout);
  }

  /** Shows an arrangement until the daemon has told it too, or it is withdrawn. */
  add(tabId: string, arrangement: Arrangement): { accept(): void; withdraw(): void } {
    const preview = { arrangement: { ...this.byTab.get(tabId)?.arrangement, ...arrangement }, isAccepted: false };
    this.byTab.set(tabId, preview);
    this.tell(this.told);
    const withdraw = () => {
      if (this.byTab.get(tabId) !== preview) return;
      this.byTab.delete(tabId);
      this.tell(this.told);
    };
    const accept = () => {
      preview.isAccepted = true;
      this.tell(this.told);
      if (this.byTab.get(tabId) === preview) setTimeout(withdraw, EVENT_PATIENCE_MS);
    };
    return { accept, withdraw };
  }
}
