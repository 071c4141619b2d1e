import type { Host } from "../../model/host/host";
import type { OtherWorktree, Tab, Terminal, Workspace } from "../../model/types";
import type { Menu } from "../../model/window/overlays";

/** The menus that the sidebar opens. Their items belong to several features, so app/ builds them. */
export interface SidebarMenus {
  main(): Menu;
  /** With a worktree, it has that one's items too. */
  tab(host: Host, tab: Tab, titled: Terminal, worktree?: Workspace): Menu;
  workspace(host: Host, workspace: Workspace): Menu;
  otherWorktree(host: Host, worktree: OtherWorktree): Menu;
}
