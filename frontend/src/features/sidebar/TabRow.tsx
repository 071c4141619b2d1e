import { Columns2, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useHeed } from "../../app/heed";
import { tabMenu } from "../../app/menus";
import { closeTab } from "../../model/actions/closing";
import { rename, showTab } from "../../model/actions/tabs";
import { count, describeActivity, joinDotted, relayOf } from "../../model/describe";
import { byUrgency, isUnseen, MARK_NAMES, markOf, needsUser } from "../../model/mark";
import type { Tab } from "../../model/types";
import { IconButton } from "../../ui/IconButton";
import { Badge, Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Elapsed } from "../../ui/status/Elapsed";
import { dragTab } from "./drag";

/** Shows the tab's most urgent pane, under a name that the user gave to any of its panes, the active one first. */
export function TabRow({ tab, selected }: { tab: Tab; selected: boolean }) {
  const heed = useHeed();
  const { store } = heed;
  const row = useRef<HTMLLIElement>(null);
  const { sidebarCollapsed } = store.settings;
  useLayoutEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected, sidebarCollapsed]);

  const terminals = store.terminalsOf(tab);
  const active = store.terminal(store.activeIn(tab));
  if (!active) return null;
  const urgent =
    terminals.toSorted(byUrgency).find((terminal) => terminal.agent || markOf(terminal) !== "done") ?? active;
  const titled = [active, ...terminals].find((terminal) => terminal.name) ?? urgent;
  const agentName = urgent.agentName !== titled.title && urgent.agentName;
  // An agent's row always has its second line, so that the rows below do not move with each turn.
  const fallback = urgent.agent && MARK_NAMES[markOf(urgent)];
  // The line has room for the host or the agent's name, and the host matters more.
  const line = joinDotted(relayOf(urgent) || agentName, describeActivity(urgent)) || fallback;

  return (
    <li
      ref={row}
      class="tab"
      data-tab={tab.id}
      onPointerDown={(event) => dragTab(heed, tab, event)}
      onContextMenu={(event) => heed.overlays.menu(event, tabMenu(heed, tab, titled))}
    >
      <button
        type="button"
        class="tab-button"
        title={line ? `${titled.title}\n${line}` : titled.title}
        aria-current={selected && store.page.value === "terminals"}
        tabIndex={selected ? 0 : -1}
        onClick={() => (needsUser(urgent) ? store.open(urgent.id) : showTab(heed, tab))}
        onDblClick={() => rename(heed, titled)}
        onAuxClick={({ button }) => button === 1 && closeTab(heed, tab)}
        onKeyDown={({ key }) => (key === "Delete" && closeTab(heed, tab)) || (key === "F2" && rename(heed, titled))}
      >
        <TerminalDot terminal={urgent} />
        <span class="tab-title clip" data-unseen={terminals.some(isUnseen)}>
          {titled.title}
        </span>
        <span class="tab-facts">
          {terminals.length > 1 && <Badge icon={Columns2} name={count(terminals.length, "pane")} />}
          <Badges terminals={terminals} />
          <Elapsed terminal={urgent} />
        </span>
        {line && <span class="tab-line clip dim">{line}</span>}
      </button>
      <IconButton
        icon={X}
        name={`Close ${titled.title}`}
        tooltip="Close tab"
        tabIndex={-1}
        onClick={() => closeTab(heed, tab)}
      />
    </li>
  );
}
