import { Columns2, Ellipsis, X } from "lucide-preact";
import { closeTab } from "../../model/actions/closing";
import { rename } from "../../model/actions/tabs";
import { count, joinDotted, shortPath } from "../../model/describe";
import { isUnseen } from "../../model/mark";
import type { DiffStat, Tab, Workspace } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import { Badge, Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Elapsed } from "../../ui/status/Elapsed";
import { LineCounts } from "../../ui/status/LineCounts";
import { useLimitClock } from "../../ui/status/limitClock";
import { dragTab } from "./drag";
import { faceOf } from "./face";
import type { SidebarMenus } from "./menus";
import { WorkspaceLabel } from "./WorkspaceHeader";

/** Deeper tabs are indented no further, which leaves room for their titles. */
const MAX_INDENT = 3;

interface Props {
  tab: Tab;
  /** How many tabs it stands under. */
  depth: number;
  selected: boolean;
  /** Its worktree, if that has no heading. The row then has its name and its menu too. */
  worktree?: Workspace;
  menus: SidebarMenus;
}

export function TabRow({ tab, depth, selected, worktree, menus }: Props) {
  const host = useHost();
  const win = useWindow();
  const { selection, preferences } = win;
  const openMenu = useMenu();
  const { sidebarCollapsed } = preferences.current;
  const terminals = host.terminalsOf(tab);
  useLimitClock(terminals);
  const face = faceOf(host, selection, tab);
  if (!face) return null;
  const { urgent, titled, line, needs, open } = face;
  const showMenu = (event: MouseEvent) => openMenu(event, menus.tab(host, tab, titled, worktree));

  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: ARIA 1.2 gives a list item a level
    <li
      class="tab"
      data-tab={tab.id}
      data-needs={needs}
      aria-level={depth + 1}
      data-child={depth > 0}
      style={{ "--depth": Math.min(depth, MAX_INDENT) }}
      onPointerDown={(event) => dragTab(host, win, tab, event)}
      onContextMenu={showMenu}
    >
      <button
        type="button"
        class="tab-button"
        title={[titled.title, line, worktree && joinDotted(worktree.branch, shortPath(worktree.folder, host.home))]
          .filter(Boolean)
          .join("\n")}
        aria-current={selected && selection.showsTabs}
        tabIndex={selected ? 0 : -1}
        onClick={open}
        onDblClick={() => rename(host, win, titled)}
        onAuxClick={({ button }) => button === 1 && closeTab(host, win, tab)}
        onKeyDown={({ key }) =>
          (key === "Delete" && closeTab(host, win, tab)) || (key === "F2" && rename(host, win, titled))
        }
      >
        <TerminalDot terminal={urgent} />
        <span class="tab-names">
          <span class="tab-title clip" data-unseen={host.isLinked && terminals.some(isUnseen)}>
            {titled.title}
          </span>
          {worktree && <WorkspaceLabel workspace={worktree} />}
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
      <span class="row-tools">
        {worktree && (
          <IconButton icon={Ellipsis} name={`Menu of ${worktree.name}${host.where}`} tabIndex={-1} onClick={showMenu} />
        )}
        <IconButton
          icon={X}
          name={`Close ${titled.title}${host.where}`}
          tooltip="Close tab"
          tabIndex={-1}
          onClick={() => closeTab(host, win, tab)}
        />
      </span>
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
