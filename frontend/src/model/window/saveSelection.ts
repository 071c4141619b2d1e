import type { Host } from "../host/host";
import type { TabChange } from "../types";
import type { Selection } from "./selection";

/**
 * Tells a host what the user selects among its tabs, so that the next window opens on it.
 *
 * A window can be killed at any moment, so the last request that it got out must never be an old one. What the daemon
 * has selected itself is therefore not sent back, and a choice that a newer one has overtaken selects no tab.
 */
export function saveSelection(host: Host, selection: Selection): () => void {
  /** What the daemon has, once the request that is under way has arrived. */
  let saved: string | undefined;
  let isSending = false;
  /** The pane that the user chose in each split tab, until the daemon is told. */
  const unsentPanes = new Map<string, string>();

  function takeChange(): { tabId: string; change: TabChange } | undefined {
    const selectedId = selection.selectedId.value;
    const tab = host.tabOf(selectedId);
    if (tab) unsentPanes.delete(tab.id);
    if (tab && selectedId !== saved) {
      saved = selectedId;
      return { tabId: tab.id, change: { selected: true, activeTerminalId: selectedId } };
    }
    const [overtaken] = unsentPanes;
    if (!overtaken) return undefined;
    const [tabId, activeTerminalId] = overtaken;
    unsentPanes.delete(tabId);
    return { tabId, change: { activeTerminalId } };
  }

  async function send(): Promise<void> {
    const next = isSending ? undefined : takeChange();
    if (!next) return;
    isSending = true;
    // The tab may close before this arrives, and the next selection then takes its place.
    await host.client.changeTab(next.tabId, next.change).catch(() => {});
    isSending = false;
    await send();
  }

  host.listen(({ type, terminalId, snapshot }) => {
    if (snapshot) {
      const { tabs, selectedTabId } = snapshot.layout;
      saved = tabs.find(({ id }) => id === selectedTabId)?.activeTerminalId;
      void send();
    } else if (type === "select" && terminalId) {
      // A request that is under way may overwrite the daemon's choice, which must then be sent after all.
      saved = isSending ? undefined : terminalId;
    }
  });
  return selection.selectedId.subscribe((id) => {
    const tab = host.tabOf(id);
    if (tab?.root.split) unsentPanes.set(tab.id, id);
    void send();
  });
}
