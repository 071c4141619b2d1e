import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronRight, GitBranch } from "lucide-preact";
import type { Workspace } from "../../model/types";
import { useHost } from "../../ui/context";
import { useMenu } from "../../ui/menu";
import type { SidebarMenus } from "./menus";

/** More than this are folded into one row, until the user opens it. */
const FEW = 3;

/** A repository's worktrees that are no workspace, such as those that other tools made. */
export function OtherWorktrees({ workspace, menus }: { workspace?: Workspace; menus: SidebarMenus }) {
  const host = useHost();
  const openMenu = useMenu();
  const isOpen = useSignal(false);
  const worktrees = workspace?.otherWorktrees;
  if (!worktrees) return null;
  const areMany = worktrees.length > FEW;
  const Chevron = isOpen.value ? ChevronDown : ChevronRight;
  return (
    <div class="other-worktrees">
      {areMany && (
        <button
          type="button"
          class="other-worktree"
          aria-expanded={isOpen.value}
          onClick={() => (isOpen.value = !isOpen.value)}
        >
          <Chevron size={12} />
          <span class="clip">{worktrees.length} other worktrees</span>
        </button>
      )}
      {(!areMany || isOpen.value) &&
        worktrees.map((worktree) => {
          const showMenu = (event: MouseEvent) => openMenu(event, menus.otherWorktree(host, worktree));
          return (
            <button
              key={worktree.id}
              type="button"
              class="other-worktree"
              title={worktree.folder}
              aria-haspopup="menu"
              onClick={showMenu}
              onContextMenu={showMenu}
            >
              <GitBranch size={12} />
              <span class="clip">{worktree.name}</span>
            </button>
          );
        })}
    </div>
  );
}
