import { Fragment } from "preact";
import { useHost, useWindow } from "../../ui/context";
import type { SidebarMenus } from "./menus";
import { OtherWorktrees } from "./OtherWorktrees";
import { TabRow } from "./TabRow";
import { WorkspaceHeader } from "./WorkspaceHeader";

/** One host's tabs, by workspace. */
export function Groups({ menus }: { menus: SidebarMenus }) {
  const host = useHost();
  const { selection } = useWindow();
  const groups = host.groups.value;
  return groups.map(({ workspace, nested, tabs, above }, index) => (
    <Fragment key={workspace?.id ?? ""}>
      <div class="group" data-nested={nested} data-host={host.name} data-down={!host.isLinked}>
        {workspace && <WorkspaceHeader workspace={workspace} menus={menus} />}
        {!workspace && groups.length > 1 && (
          <h2 class="workspace loose dim" data-workspace="">
            No workspace
          </h2>
        )}
        <ul>
          {tabs.map((tab) => (
            <TabRow
              key={tab.id}
              tab={tab}
              depth={above.get(tab)?.length ?? 0}
              menus={menus}
              selected={tab === selection.activeTab.value}
            />
          ))}
        </ul>
      </div>
      {!groups[index + 1]?.nested && (
        <OtherWorktrees workspace={host.workspace(workspace?.parentId) ?? workspace} menus={menus} />
      )}
    </Fragment>
  ));
}
