import { GitBranch, Plus } from "lucide-preact";
import { useHeed } from "../../app/heed";
import { newTab } from "../../model/actions/tabs";
import { headingMark } from "../../model/host/groups";
import type { Workspace } from "../../model/types";
import { IconButton } from "../../ui/IconButton";
import { Dot } from "../../ui/status/Dot";
import { workspaceMenu } from "../workspaces/actions";

export function WorkspaceHeader({ workspace }: { workspace: Workspace }) {
  const heed = useHeed();
  const { id, name, branch, folder, parentId } = workspace;
  const mark = headingMark(workspace, heed.store.workspaces.value);
  const openMenu = (event: MouseEvent) => heed.overlays.menu(event, workspaceMenu(heed, workspace));
  return (
    <h2 class="workspace" data-workspace={id}>
      <button
        type="button"
        class="workspace-button"
        title={folder}
        aria-haspopup="menu"
        onClick={openMenu}
        onContextMenu={openMenu}
      >
        {parentId && <GitBranch size={12} class="dim" />}
        <span class="clip workspace-name">{name}</span>
        <span class="clip dim workspace-branch">{branch !== name && branch}</span>
        {mark !== "done" && <Dot mark={mark} />}
      </button>
      <IconButton
        icon={Plus}
        name={`New terminal in ${name}`}
        tabIndex={-1}
        onClick={() => newTab(heed, { workspace: id })}
      />
    </h2>
  );
}
