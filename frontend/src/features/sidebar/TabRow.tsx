import { Columns2, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { closeTab } from "../../model/actions/closing";
import { rename, showTab } from "../../model/actions/tabs";
import { count, describeInShort, joinDotted, relayOf } from "../../model/describe";
import { byUrgency, isUnseen, MARK_NAMES, markOf, needsUser } from "../../model/mark";
import type { DiffStat, Tab } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import { Badge, Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Elapsed } from "../../ui/status/Elapsed";
import { LineCounts } from "../../ui/status/LineCounts";
import { useLimitClock } from "../../ui/status/limitClock";
import { dragTab } from "./drag";
import type { SidebarMenus } from "./menus";

/** Deeper tabs are indented no further, which leaves room for their titles. */
const MAX_INDENT = 3;

interface Props {
  tab: Tab;
  /** How many tabs it stands under. */
  depth: number;
  selected: boolean;
  menus: SidebarMenus;
}

/** Shows the tab's most urgent pane, under a name that the user gave to any of its panes, the active one first. */
export function TabRow({ tab, depth, selected, menus }: Props) {
  const host = useHost();
  const win = useWindow();
  const { selection, preferences } = win;
  const openMenu = useMenu();
  const row = useRef<HTMLLIElement>(null);
  const { sidebarCollapsed } = preferences.current;
  useLayoutEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected, sidebarCollapsed]);

  const terminals = host.terminalsOf(tab);
  useLimitClock(terminals);
  const active = host.terminal(selection.activeIn(tab));
  if (!active) return null;
  const urgent =
    terminals.toSorted(byUrgency).find((terminal) => terminal.agent || markOf(terminal) !== "idle") ?? active;
  const titled = [active, ...terminals].find((terminal) => terminal.name) ?? urgent;
  const agentName = urgent.agentName !== titled.title && urgent.agentName;
  // An agent's row always has its second line, so that the rows below do not move with each turn.
  const fallback = urgent.agent && MARK_NAMES[markOf(urgent)];
  // The line has room for the host or the agent's name, and the host matters more. So do a limit's time and a request.
  const isAsking = urgent.state === "blocked" && urgent.detail;
  const who = joinDotted(host.name, relayOf(urgent)) || (!urgent.limitedUntil && !isAsking && agentName);
  const line = joinDotted(who, describeInShort(urgent) || (host.name && agentName)) || fallback;

  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: ARIA 1.2 gives a list item a level
    <li
      ref={row}
      class="tab"
      data-tab={tab.id}
      aria-level={depth + 1}
      data-child={depth > 0}
      style={{ "--depth": Math.min(depth, MAX_INDENT) }}
      onPointerDown={(event) => dragTab(host, win, tab, event)}
      onContextMenu={(event) => openMenu(event, menus.tab(host, tab, titled))}
    >
      <button
        type="button"
        class="tab-button"
        title={line ? `${titled.title}\n${line}` : titled.title}
        aria-current={selected && selection.showsTabs}
        tabIndex={selected ? 0 : -1}
        onClick={() => (needsUser(urgent) ? selection.open(urgent.id) : showTab(selection, tab))}
        onDblClick={() => rename(host, win, titled)}
        onAuxClick={({ button }) => button === 1 && closeTab(host, win, tab)}
        onKeyDown={({ key }) =>
          (key === "Delete" && closeTab(host, win, tab)) || (key === "F2" && rename(host, win, titled))
        }
      >
        <TerminalDot terminal={urgent} />
        <span class="tab-title clip" data-unseen={host.isLinked && terminals.some(isUnseen)}>
          {titled.title}
        </span>
        <span class="tab-facts">
          {host.name && sidebarCollapsed && <span class="tab-host clip dim">{host.name}</span>}
          {terminals.length > 1 && <Badge icon={Columns2} name={count(terminals.length, "pane")} />}
          <Badges terminals={terminals} />
          <Elapsed terminal={urgent} />
        </span>
        {line && <span class="tab-line clip dim">{line}</span>}
        {urgent.changes && <TabChanges terminalId={urgent.id} changes={urgent.changes} />}
      </button>
      <IconButton
        icon={X}
        name={`Close ${titled.title}${host.where}`}
        tooltip="Close tab"
        tabIndex={-1}
        onClick={() => closeTab(host, win, tab)}
      />
    </li>
  );
}

/** What the last turn changed. The keyboard has a command for what a click on it does. */
function TabChanges({ terminalId, changes }: { terminalId: string; changes: DiffStat }) {
  const { review } = useWindow();
  const { files, added, removed } = changes;
  const open = (event: MouseEvent) => {
    event.stopPropagation();
    review.open({ terminalId, since: "turn" });
  };
  return (
    // biome-ignore lint/a11y: it lies inside the tab's button, which can hold no other
    <span
      class="tab-changes"
      title={`Review the last turn: ${count(files, "file")}`}
      onClick={open}
      onDblClick={(event) => event.stopPropagation()}
    >
      {added + removed > 0 ? (
        <LineCounts added={added} removed={removed} />
      ) : (
        <span class="line-counts dim">{count(files, "file")}</span>
      )}
    </span>
  );
}
