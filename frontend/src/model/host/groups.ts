import { type Mark, markOfRollUp, mostUrgent } from "../mark";
import type { Tab, Workspace } from "../types";

export interface Group {
  /** Absent for the tabs that have no workspace. */
  workspace?: Workspace;
  nested: boolean;
  tabs: Tab[];
}

/** What a heading shows: the most urgent of its workspace and the worktrees that stand under it. */
export function headingMark(workspace: Workspace, workspaces: Workspace[]): Mark {
  const worktrees = workspaces.filter(({ parentId }) => parentId === workspace.id);
  return mostUrgent([
    markOfRollUp(workspace.status),
    ...worktrees.map((worktree) => headingMark(worktree, workspaces)),
  ]);
}

/** Each workspace followed by its worktrees, and then the tabs that have none. */
export function groupTabs(tabs: Tab[], workspaces: Workspace[]): Group[] {
  const known = new Set(workspaces.map(({ id }) => id));
  const group = (workspace: Workspace): Group => ({
    workspace,
    nested: known.has(workspace.parentId),
    tabs: tabs.filter((tab) => tab.workspaceId === workspace.id),
  });
  const withWorktrees = (workspace: Workspace): Group[] => [
    group(workspace),
    ...workspaces.filter(({ parentId }) => parentId === workspace.id).flatMap(withWorktrees),
  ];
  const loose = tabs.filter((tab) => !known.has(tab.workspaceId));
  return [
    ...workspaces.filter(({ parentId }) => !known.has(parentId)).flatMap(withWorktrees),
    ...(loose.length > 0 ? [{ nested: false, tabs: loose }] : []),
  ];
}
