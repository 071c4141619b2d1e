import { type Moved, makeTab, NO_ROOM, obstacle, putBeside, rootOf } from "../../model/actions/panes";
import { placeTab } from "../../model/actions/tabs";
import { type Side, terminalIds } from "../../model/tree";
import type { WindowState } from "../../model/window/state";

export interface Point {
  clientX: number;
  clientY: number;
}

/** Where a drop would go. The element shows that by its data-drop, and a pane also why it would be refused. */
export interface Target {
  element: HTMLElement;
  mark: string;
  refusal?: string;
  drop(): Promise<unknown>;
}

export function targetAt(win: WindowState, moved: Moved, point: Point): Target | undefined {
  const under = document.elementFromPoint(point.clientX, point.clientY);
  const place = under?.closest<HTMLElement>(".pane-place");
  if (place) return besidePane(win, moved, place, point);
  const list = under?.closest<HTMLElement>("nav.tabs");
  if (!under || !list) return undefined;
  const row = under.closest<HTMLElement>("[data-tab], [data-workspace]") ?? undefined;
  const isSameHost = row?.closest<HTMLElement>("[data-host]")?.dataset.host === moved.host.name;
  const { terminalId } = moved;
  if (terminalId) return asNewTab(moved, terminalId, list, isSameHost ? row : undefined, point);
  return row && isSameHost ? amongTabs(moved, row, point) : undefined;
}

function besidePane(win: WindowState, moved: Moved, element: HTMLElement, point: Point): Target | undefined {
  const beside = element.querySelector<HTMLElement>("[data-terminal]")?.dataset.terminal;
  if (!beside || terminalIds(rootOf(moved)).includes(beside)) return undefined;
  const side = nearestSide(element, point);
  const reason = obstacle(win, moved, beside, side);
  const refusal = reason === NO_ROOM ? "No room here" : reason;
  return { element, mark: side, refusal, drop: () => putBeside(win, moved, beside, side) };
}

/** The diagonals divide a pane into its four sides. */
function nearestSide(element: HTMLElement, { clientX, clientY }: Point): Side {
  const { left, top, width, height } = element.getBoundingClientRect();
  const x = (clientX - left) / width - 0.5;
  const y = (clientY - top) / height - 0.5;
  if (Math.abs(x) >= Math.abs(y)) return x < 0 ? "left" : "right";
  return y < 0 ? "up" : "down";
}

/** In the strip, tabs lie across. */
function isPastMiddle(row: HTMLElement, { clientX, clientY }: Point): boolean {
  const { left, top, width, height } = row.getBoundingClientRect();
  return row.closest(".strip") ? clientX > left + width / 2 : clientY > top + height / 2;
}

function amongTabs({ host, tab }: Moved, element: HTMLElement, point: Point): Target | undefined {
  const { tab: tabId, workspace: workspaceId } = element.dataset;
  if (!tabId) {
    if (workspaceId === tab.workspaceId) return undefined;
    return { element, mark: "into", drop: () => host.client.changeTab(tab.id, { workspaceId }) };
  }
  const beside = host.tabs.value.find(({ id }) => id === tabId);
  if (!beside || beside.id === tab.id) return undefined;
  const after = isPastMiddle(element, point);
  return { element, mark: after ? "after" : "before", drop: () => placeTab(host, tab, beside, after) };
}

/** Only a heading gives the pane another workspace. A worktree's agent must not leave it by a drop that was a row off. */
function asNewTab({ host }: Moved, id: string, list: HTMLElement, row: HTMLElement | undefined, point: Point): Target {
  const { tab: tabId, workspace: workspaceId } = row?.dataset ?? {};
  if (row && !tabId) {
    const drop = async () => host.client.changeTab((await makeTab(host, id)).id, { workspaceId });
    return { element: row, mark: "into", drop };
  }
  const { tabs } = host.layout.value;
  const index = tabs.findIndex((tab) => tab.id === tabId && tab.workspaceId === host.terminal(id)?.workspaceId);
  if (!row || index < 0) return { element: list, mark: "tab", drop: () => makeTab(host, id) };
  const after = isPastMiddle(row, point);
  return { element: row, mark: after ? "after" : "before", drop: () => makeTab(host, id, index + Number(after)) };
}
