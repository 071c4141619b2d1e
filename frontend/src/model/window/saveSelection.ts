import type { Host } from "../host/host";
import type { Selection } from "./selection";

/**
 * Tells the daemon what the user selects, so that the next window opens on it.
 *
 * A window can be killed at any moment, so the last request that it got out must never be an old one. What the daemon
 * has selected itself is therefore not sent back, and a choice that a newer one has overtaken is not sent at all.
 */
export function saveSelection(host: Host, selection: Selection): void {
  /** What the daemon has, once the request that is under way has arrived. */
  let saved: string | undefined;
  let isSending = false;

  async function send(): Promise<void> {
    const activeTerminalId = selection.selectedId.value;
    const tab = host.tabOf(activeTerminalId);
    if (isSending || !tab || activeTerminalId === saved) return;
    saved = activeTerminalId;
    isSending = true;
    // The tab may close before this arrives, and the next selection then takes its place.
    await host.client.changeTab(tab.id, { selected: true, activeTerminalId }).catch(() => {});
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
  selection.selectedId.subscribe(() => void send());
}
