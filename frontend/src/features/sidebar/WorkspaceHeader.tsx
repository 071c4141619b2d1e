import { Ellipsis, GitBranch, Plus } from "lucide-preact";
import { newTab } from "../../model/actions/tabs";
import { count } from "../../model/describe";
import { markOf, mostUrgent } from "../../model/mark";
import type { Tab, Workspace } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { FoldButton } from "../../ui/Fold";
import { IconButton } from "../../ui/IconButton";
import { useMenu } from "../../ui/menu";
import { Dot } from "../../ui/status/Dot";
import type { SidebarMenus } from "./menus";

interface Props {
  workspace: Workspace;
  menus: SidebarMenus;
}

/** Folds a workspace together with its worktrees. */
export function WorkspaceHeader({ workspace, menus, fold, tabs }: Props & { fold: string; tabs: Tab[] }) {
  const host = useHost();
  const { sidebar } = useWindow();
  const openMenu = useMenu();
  return (
    <h2 class="workspace">
      <FoldButton
        class="workspace-button"
        fold={fold}
        title={workspace.folder}
        onContextMenu={(event) => openMenu(event, menus.workspace(host, workspace))}
      >
        <WorkspaceLabel workspace={workspace} />
        {!sidebar.isFolded(fold) && <HeadingDot tabs={tabs} />}
      </FoldButton>
      <Tools workspace={workspace} menus={menus} />
    </h2>
  );
}

/** For a worktree with several tabs, or none. It has nothing of its own to fold, so a click opens its menu. */
export function WorktreeHeader({ workspace, menus }: Props) {
  const host = useHost();
  const openMenu = useMenu();
  const showMenu = (event: MouseEvent) => openMenu(event, menus.workspace(host, workspace));
  return (
    <h2 class="workspace" data-workspace={workspace.id}>
      <button
        type="button"
        class="workspace-button"
        title={workspace.folder}
        aria-haspopup="menu"
        onClick={showMenu}
        onContextMenu={showMenu}
      >
        <WorkspaceLabel workspace={workspace} />
      </button>
      <Tools workspace={workspace} menus={menus} />
    </h2>
  );
}

export function WorkspaceLabel({ workspace }: { workspace: Workspace }) {
  const { name, branch, parentId } = workspace;
  const lastPart = name.lastIndexOf("/", name.length - 2) + 1;
  return (
    <span class="workspace-label">
      {parentId && <GitBranch size={12} class="dim" />}
      <span class="clip workspace-name">
        <span class="workspace-prefix">{name.slice(0, lastPart)}</span>
        {name.slice(lastPart)}
      </span>
      {branch && branch !== name && (
        <span class="dim workspace-branch">
          <span class="clip">{branch}</span>
        </span>
      )}
      <Standing workspace={workspace} />
    </span>
  );
}

function HeadingDot({ tabs }: { tabs: Tab[] }) {
  const host = useHost();
  const mark = mostUrgent(tabs.flatMap((tab) => host.terminalsOf(tab)).map(markOf));
  return mark === "idle" ? null : <Dot mark={mark} stale={!host.isLinked} />;
}

function Tools({ workspace, menus }: Props) {
  const host = useHost();
  const win = useWindow();
  const openMenu = useMenu();
  const { id, name } = workspace;
  return (
    <span class="row-tools">
      <IconButton
        icon={Ellipsis}
        name={`Menu of ${name}${host.where}`}
        onClick={(event) => openMenu(event, menus.workspace(host, workspace))}
      />
      <IconButton
        icon={Plus}
        name={`New terminal in ${name}${host.where}`}
        tabIndex={-1}
        onClick={() => newTab(host, win, { workspace: id })}
      />
    </span>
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
      {ahead ? (
        <span class="ahead">
          {ahead}
          <span> ahead</span>
        </span>
      ) : (
        "merged"
      )}
    </span>
  );
}
