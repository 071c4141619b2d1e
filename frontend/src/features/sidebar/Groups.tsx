import { Fragment } from "preact";
import { families, type Group } from "../../model/host/groups";
import type { Tab } from "../../model/types";
import { groupFold, hasHeading, hostFold } from "../../model/window/sidebar";
import { useHost, useWindow } from "../../ui/context";
import { FoldButton } from "../../ui/Fold";
import { Folded } from "./Folded";
import type { SidebarMenus } from "./menus";
import { OtherWorktrees } from "./OtherWorktrees";
import { TabRow } from "./TabRow";
import { WorkspaceHeader, WorktreeHeader } from "./WorkspaceHeader";

/** One host's tabs, by workspace. A folded group still shows its selected tab, as the same element, which may have the keyboard. */
export function Groups({ menus }: { menus: SidebarMenus }) {
  const host = useHost();
  const { hosts, sidebar, selection } = useWindow();
  const isHostFolded = hosts.remote.value.length > 0 && sidebar.isFolded(hostFold(host));
  return (
    <>
      {isHostFolded && <Folded tabs={host.tabs.value} menus={menus} />}
      {families(host.groups.value).map((family) => {
        const [root] = family;
        const tabs = family.flatMap((group) => group.tabs);
        const fold = groupFold(host, root);
        const isHeaded = !isHostFolded && hasHeading(host, root);
        const isFolded = isHostFolded || (isHeaded && sidebar.isFolded(fold));
        const left = isFolded && sidebar.rowAmong(isHostFolded ? host.tabs.value : tabs, selection.activeTab.value);
        return (
          <Fragment key={fold}>
            {family.map((group) => {
              const { workspace, nested } = group;
              const rows = isFolded ? group.tabs.filter((tab) => tab === left) : group.tabs;
              const leads = group === root && isHeaded;
              if (isFolded && !leads && rows.length === 0) return null;
              const isOneRow = nested && rows.length === 1;
              return (
                <div
                  key={workspace?.id}
                  class="group"
                  data-nested={nested && !isFolded}
                  data-headed={leads}
                  data-host={host.name}
                  data-down={!host.isLinked}
                >
                  {leads && workspace && <WorkspaceHeader {...{ workspace, fold, tabs, menus }} />}
                  {leads && !workspace && <LooseHeader fold={fold} tabs={tabs} />}
                  {leads && isFolded && <Folded tabs={tabs} workspaceId={workspace?.id ?? ""} menus={menus} />}
                  {nested && !isOneRow && workspace && <WorktreeHeader workspace={workspace} menus={menus} />}
                  <Rows group={group} rows={rows} isOneRow={isOneRow} menus={menus} />
                </div>
              );
            })}
            {!isFolded && <OtherWorktrees workspace={root.workspace} menus={menus} />}
          </Fragment>
        );
      })}
    </>
  );
}

function LooseHeader({ fold, tabs }: { fold: string; tabs: Tab[] }) {
  return (
    <h2 class="workspace loose" data-workspace="">
      <FoldButton class="loose-button dim" fold={fold} tabs={tabs}>
        <span class="clip">No workspace</span>
      </FoldButton>
    </h2>
  );
}

interface RowsProps {
  group: Group;
  rows: Tab[];
  /** The row stands for its worktree too. */
  isOneRow: boolean;
  menus: SidebarMenus;
}

function Rows({ group, rows, isOneRow, menus }: RowsProps) {
  const { selection } = useWindow();
  return (
    <ul>
      {rows.map((tab) => (
        <TabRow
          key={tab.id}
          tab={tab}
          depth={rows.length > 1 ? (group.above.get(tab)?.length ?? 0) : 0}
          worktree={isOneRow ? group.workspace : undefined}
          menus={menus}
          selected={tab === selection.activeTab.value}
        />
      ))}
    </ul>
  );
}
