import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useWindow } from "../../ui/context";
import { OutOfSight } from "../../ui/status/OutOfSight";

/** The part of the sidebar that scrolls. From a click until the pointer leaves, nothing above the pointer goes away. */
export function List({ children }: { children: ComponentChildren }) {
  const { sidebar, selection } = useWindow();
  const list = useRef<HTMLDivElement>(null);
  const hold = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    sidebar.keepRow(selection.activeTab.value);
    // A list that folds to less than it has scrolled would slide down.
    currentTarget.style.setProperty("--held", `${currentTarget.scrollTop + currentTarget.clientHeight}px`);
  };
  const letGo = () => {
    sidebar.releaseRows();
    list.current?.style.removeProperty("--held");
  };
  return (
    <div class="tab-list" onPointerLeave={letGo}>
      <div
        ref={list}
        class="groups signed"
        onPointerDown={hold}
        onWheel={(event) => (event.currentTarget.scrollLeft += event.deltaY)}
      >
        {children}
      </div>
      <OutOfSight list={list} />
      <RevealSelected list={list} />
    </div>
  );
}

/** Scrolls to a tab that is selected. After one that has only moved, it does not scroll the list from under the pointer. */
function RevealSelected({ list }: { list: RefObject<HTMLElement> }) {
  const { hosts, selection, sidebar, preferences } = useWindow();
  const tab = selection.activeTab.value;
  const { sidebarCollapsed } = preferences.current;
  const shownId = selection.active.value && tab?.id;
  const place = tab && hosts.tabs.value.indexOf(tab);
  const folded = sidebar.folded.value;
  // After the rest of this render, which may be the one that draws the row.
  const reveal = () =>
    queueMicrotask(() => {
      list.current?.querySelector('.tab-button[tabindex="0"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  useLayoutEffect(reveal, [shownId, sidebarCollapsed]);
  useLayoutEffect(() => {
    if (!list.current?.matches(":hover")) reveal();
  }, [place, folded]);
  return null;
}
