import { newTab } from "../../model/actions/tabs";
import { unlessLeft } from "../../model/actions/waiting";
import { shortPath } from "../../model/describe";
import type { Host } from "../../model/host/host";
import type { OtherWorktree, Terminal, Workspace } from "../../model/types";
import type { Menu, MenuItem } from "../../model/window/overlays";
import type { WindowState } from "../../model/window/state";
import { removeWorktree, workspaceMenu } from "./actions";

type Worktree = Pick<Workspace, "id" | "name">;

/** The worktrees that are no workspace, such as those that other tools made. */
export function otherWorktrees(host: Host): OtherWorktree[] {
  return host.workspaces.value.flatMap((workspace) => workspace.otherWorktrees ?? []);
}

function canMerge({ worktree, parentId, target }: Workspace): boolean {
  return Boolean(worktree || parentId || target);
}

/** The worktree that a terminal's agent last worked in, or else its workspace's, or else the one that its folder is in. */
export function worktreeOf(host: Host, terminal: Terminal | undefined): Worktree | undefined {
  if (!terminal) return undefined;
  const own = host.workspace(terminal.workspaceId);
  const all = [...host.workspaces.value.filter(canMerge), ...otherWorktrees(host)];
  const agents = all.find(({ folder }) => terminal.agent && folder === terminal.checkout);
  if (agents) return agents;
  if (own && canMerge(own)) return own;
  return terminal.relay ? undefined : all.find(({ folder }) => `${terminal.cwd}/`.startsWith(`${folder}/`));
}

export function merge(host: Host, { overlays }: WindowState, { id, name }: Worktree): void {
  overlays.merge(host, { id, name });
}

/** Nothing for a workspace that is no worktree. */
export function mergeItems(host: Host, win: WindowState, worktree: Workspace | Worktree | undefined): MenuItem[] {
  if (!worktree || ("status" in worktree && !canMerge(worktree))) return [];
  const label = "target" in worktree && worktree.target ? `Merge into ${worktree.target}…` : "Merge…";
  return [{ label, run: () => merge(host, win, worktree) }];
}

export function fullWorkspaceMenu(host: Host, win: WindowState, workspace: Workspace): Menu {
  const [starting = [], ...rest] = workspaceMenu(host, win, workspace);
  return [starting, mergeItems(host, win, workspace), ...rest];
}

async function open(host: Host, win: WindowState, { id }: OtherWorktree): Promise<void> {
  const adopt = () => host.client.call<Workspace>("POST", `workspaces/${id}/open`);
  const adopted = await win.gate.withhold(() => unlessLeft(host, win, adopt()));
  if (adopted) await newTab(host, win, { workspace: adopted.id });
}

export async function pickOther(host: Host, win: WindowState): Promise<void> {
  const choices = otherWorktrees(host).map((value) => ({
    label: value.name,
    detail: shortPath(value.folder, host.home),
    value,
  }));
  const chosen = await win.overlays.pick(`Open a worktree${host.where}`, choices);
  if (chosen) await open(host, win, chosen);
}

export function otherWorktreeMenu(host: Host, win: WindowState, other: OtherWorktree): Menu {
  return [
    [{ label: "Open", run: () => open(host, win, other) }, ...mergeItems(host, win, other)],
    [{ label: "Remove worktree…", run: () => removeWorktree(host, win, other) }],
  ];
}
