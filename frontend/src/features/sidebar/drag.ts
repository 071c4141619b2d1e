import type { Host } from "../../model/host/host";
import type { Tab } from "../../model/types";
import type { WindowState } from "../../model/window/state";
import { carry } from "../../ui/drag/carry";

/** For a press on a tab's row. Only a click selects the tab, so the pane that it may be dropped on stays in view. */
export function dragTab(host: Host, win: WindowState, tab: Tab, start: PointerEvent): void {
  carry(win, { host, tab }, start.currentTarget as HTMLElement, start);
}
