import { terminalIds } from "../tree";
import type { Tab, Workspace } from "../types";

export interface Group {
  /** Absent for the tabs that have no workspace. */
  workspace?: Workspace;
  nested: boolean;
  /** Each tab is followed by those that its agents opened. */
  tabs: Tab[];
  /** For each of those, the tabs that it stands under, nearest first. */
  above: ReadonlyMap<Tab, Tab[]>;
}

/** Puts each tab under the one whose agent opened its first terminal, if that is among the tabs. */
function nest(all: Tab[], parentOf: (terminalId: string) => string | undefined): Pick<Group, "tabs" | "above"> {
  const byTerminal = new Map(all.flatMap((tab) => terminalIds(tab.root).map((id) => [id, tab] as const)));
  const children = new Map<Tab | undefined, Tab[]>();
  for (const tab of all) {
    // A pane may stand to the left of the one that opened it.
    const parents = terminalIds(tab.root).map((id) => byTerminal.get(parentOf(id) ?? ""));
    const parent = parents.find((other) => other !== tab);
    const siblings = children.get(parent) ?? [];
    siblings.push(tab);
    children.set(parent, siblings);
  }
  const above = new Map<Tab, Tab[]>();
  const add = (tabs: Tab[] | undefined, ancestors: Tab[]) => {
    for (const tab of tabs ?? []) {
      if (above.has(tab)) continue;
      above.set(tab, ancestors);
      add(children.get(tab), [tab, ...ancestors]);
    }
  };
  add(children.get(undefined), []);
  // Through their panes, tabs can be their own ancestors.
  add(all, []);
  return { tabs: [...above.keys()], above };
}

/** Each workspace followed by its worktrees, and then the tabs that have none. */
export function groupTabs(
  tabs: Tab[],
  workspaces: Workspace[],
  parentOf: (terminalId: string) => string | undefined,
): Group[] {
  const known = new Set(workspaces.map(({ id }) => id));
  const group = (workspace: Workspace): Group => ({
    workspace,
    nested: known.has(workspace.parentId),
    ...nest(
      tabs.filter((tab) => tab.workspaceId === workspace.id),
      parentOf,
    ),
  });
  const withWorktrees = (workspace: Workspace): Group[] => [
    group(workspace),
    ...workspaces.filter(({ parentId }) => parentId === workspace.id).flatMap(withWorktrees),
  ];
  const loose = tabs.filter((tab) => !known.has(tab.workspaceId));
  return [
    ...workspaces.filter(({ parentId }) => !known.has(parentId)).flatMap(withWorktrees),
    ...(loose.length > 0 ? [{ nested: false, ...nest(loose, parentOf) }] : []),
  ];
}

/** The groups that fold together: each that is not nested, followed by its worktrees. */
export function families(groups: Group[]): [Group, ...Group[]][] {
  const all: [Group, ...Group[]][] = [];
  for (const group of groups) {
    if (group.nested) all.at(-1)?.push(group);
    else all.push([group]);
  }
  return all;
}

/** The first group of the family that a tab is in. */
export function rootOf(groups: Group[], tab: Tab): Group | undefined {
  return families(groups).find((family) => family.some(({ above }) => above.has(tab)))?.[0];
}
