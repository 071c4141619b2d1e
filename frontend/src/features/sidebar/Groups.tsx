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
      {isHostFolded && (
        <div class="folded-host">
          <Folded tabs={host.tabs.value} menus={menus} />
        </div>
      )}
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
                  data-nested={nested}
                  data-ruled={nested && !isOneRow}
                  data-headed={leads}
                  data-host={host.name}
                  data-down={!host.isLinked}
                >
                  {leads && (
                    <div class="heading" data-workspace={workspace?.id ?? ""} data-folded={isFolded}>
                      {workspace ? (
                        <WorkspaceHeader {...{ workspace, fold, tabs, menus }} />
                      ) : (
                        <LooseHeader fold={fold} />
                      )}
                      {isFolded && <Folded tabs={tabs} menus={menus} />}
                    </div>
                  )}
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

function LooseHeader({ fold }: { fold: string }) {
  return (
    <h2 class="workspace loose">
      <FoldButton class="loose-button dim" fold={fold}>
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
