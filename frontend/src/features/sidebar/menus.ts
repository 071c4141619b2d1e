import type { OtherWorktree, Tab, Terminal, Workspace } from "../../model/types";
import type { Menu } from "../../model/window/overlays";

/** The menus that the sidebar opens. Their items belong to several features, so app/ builds them. */
export interface SidebarMenus {
  main(): Menu;
  tab(tab: Tab, titled: Terminal): Menu;
  workspace(workspace: Workspace): Menu;
  otherWorktree(worktree: OtherWorktree): Menu;
}
