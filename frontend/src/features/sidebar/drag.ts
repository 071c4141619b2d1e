import { placeTab } from "../../model/actions/tabs";
import type { Host } from "../../model/host/host";
import type { Tab } from "../../model/types";

/** A click may wobble this far and still be a click. */
const DRAG_THRESHOLD = 5;

/** A tab's programs cannot move to another machine. */
function hostOf(row: HTMLElement): string | undefined {
  return row.closest<HTMLElement>("[data-host]")?.dataset.host;
}

/** Marks the tab or workspace under the pointer with the side that the tab would land on. */
function markTarget(
  { clientX, clientY }: PointerEvent,
  dragged: HTMLElement,
  across: boolean,
): HTMLElement | undefined {
  const target = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-tab], [data-workspace]");
  if (!target || target === dragged || hostOf(target) !== hostOf(dragged)) return undefined;
  const box = target.getBoundingClientRect();
  const past = across ? clientX > box.left + box.width / 2 : clientY > box.top + box.height / 2;
  target.dataset.drop = target.dataset.tab ? (past ? "after" : "before") : "into";
  return target;
}

async function drop(host: Host, tab: Tab, { dataset }: HTMLElement): Promise<void> {
  const beside = host.tabs.value.find(({ id }) => id === dataset.tab);
  if (beside) await placeTab(host, tab, beside, dataset.drop === "after");
  else await host.client.changeTab(tab.id, { workspaceId: dataset.workspace });
}

/** Follows the pointer itself, because the window keeps native drag and drop for files. In the strip, tabs lie across. */
export function dragTab(host: Host, tab: Tab, start: PointerEvent, across: boolean): void {
  if (start.button !== 0) return;
  const dragged = start.currentTarget as HTMLElement;
  const listening = new AbortController();
  let target: HTMLElement | undefined;

  const move = (event: PointerEvent) => {
    const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    if (distance < DRAG_THRESHOLD && !dragged.hasAttribute("data-dragged")) return;
    dragged.toggleAttribute("data-dragged", true);
    target?.removeAttribute("data-drop");
    target = markTarget(event, dragged, across);
  };
  const end = ({ type }: PointerEvent) => {
    listening.abort();
    if (target && type === "pointerup") void drop(host, tab, target);
    dragged.removeAttribute("data-dragged");
    target?.removeAttribute("data-drop");
  };
  window.addEventListener("pointermove", move, { signal: listening.signal });
  window.addEventListener("pointerup", end, { signal: listening.signal });
  window.addEventListener("pointercancel", end, { signal: listening.signal });
}
