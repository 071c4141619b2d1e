import { GitBranch, Plus } from "lucide-preact";
import { newTab } from "../../model/actions/tabs";
import { count } from "../../model/describe";
import { headingMark } from "../../model/host/groups";
import type { Workspace } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import { Dot } from "../../ui/status/Dot";
import type { SidebarMenus } from "./menus";

export function WorkspaceHeader({ workspace, menus }: { workspace: Workspace; menus: SidebarMenus }) {
  const host = useHost();
  const win = useWindow();
  const openMenu = useMenu();
  const { id, name, branch, folder, parentId } = workspace;
  const mark = headingMark(workspace, host.workspaces.value);
  const showMenu = (event: MouseEvent) => openMenu(event, menus.workspace(host, workspace));
  return (
    <h2 class="workspace" data-workspace={id}>
      <button
        type="button"
        class="workspace-button"
        title={folder}
        aria-haspopup="menu"
        onClick={showMenu}
        onContextMenu={showMenu}
      >
        {parentId && <GitBranch size={12} class="dim" />}
        <span class="clip workspace-name">{name}</span>
        <span class="clip dim workspace-branch">{branch !== name && branch}</span>
        <Standing workspace={workspace} />
        {mark !== "idle" && <Dot mark={mark} stale={!host.isLinked} />}
      </button>
      <IconButton
        icon={Plus}
        name={`New terminal in ${name}${host.where}`}
        tabIndex={-1}
        onClick={() => newTab(host, win, { workspace: id })}
      />
    </h2>
  );
}

/** How far a worktree is ahead of its target, or that it is being merged or is merged. */
function Standing({ workspace: { id, target, ahead, merged, mergingId } }: { workspace: Workspace }) {
  if (mergingId === id) return <span class="dim workspace-standing">merging…</span>;
  if (!ahead && !merged) return null;
  return (
    <span
      class="dim workspace-standing"
      title={ahead ? `${count(ahead, "commit")} ahead of ${target}` : `Merged into ${target}`}
    >
      {ahead ? `${ahead} ahead` : "merged"}
    </span>
  );
}
