import { withDrafts } from "../../model/actions/closing";
import { confirmLosses } from "../../model/actions/losses";
import { newTab } from "../../model/actions/tabs";
import { unlessLeft } from "../../model/actions/waiting";
import { shortPath } from "../../model/describe";
import { Refusal } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { Tab, Terminal, Workspace } from "../../model/types";
import type { Menu } from "../../model/window/overlays";
import type { WindowState } from "../../model/window/state";
import { mergeInTheWay } from "./merge/waiting";

/** The folder is empty if the user chose none. */
export async function addFolder(host: Host, win: WindowState, folder: string): Promise<void> {
  if (!folder) return;
  const added = await win.gate.withhold(() => unlessLeft(host, win, host.client.newWorkspace({ folder })));
  if (added) await newTab(host, win, { workspace: added.id });
}

export function addFromTerminal({ client }: Host, { id }: Terminal): Promise<Workspace> {
  return client.newWorkspace({ fromTerminal: id });
}

export function rename({ client, where }: Host, { overlays }: WindowState, { id, name }: Workspace): Promise<void> {
  const submit = (text: string) => client.changeWorkspace(id, { name: text });
  return overlays.ask({ title: `Rename workspace${where}`, label: "Name", value: name, action: "Rename", submit });
}

export function editSetup(host: Host, { overlays }: WindowState, workspace: Workspace): Promise<void> {
  const { id, name, setup } = host.workspace(workspace.parentId) ?? workspace;
  return overlays.ask({
    title: `Set-up command for ${name}${host.where}`,
    label: "Command",
    value: setup,
    placeholder: "npm ci",
    multiline: true,
    help: "It runs in each new worktree, before the agent starts. $HEED_REPOSITORY names the repository's own folder.",
    action: "Save",
    submit: (text) => host.client.changeWorkspace(id, { setup: text }),
  });
}

/** A daemon of an earlier version marks a worktree only by its parent. */
function isWorktree({ worktree, parentId }: Workspace): boolean {
  return Boolean(worktree || parentId);
}

export function remove(host: Host, win: WindowState, workspace: Workspace): Promise<void> {
  return isWorktree(workspace) ? removeWorktree(host, win, workspace) : forget(host, win, workspace);
}

async function forget({ client, where }: Host, { overlays }: WindowState, { id, name }: Workspace): Promise<void> {
  const agreed = await overlays.confirm({
    title: `Remove the workspace ${name}${where}?`,
    body: "Its tabs stay open, and its files stay where they are.",
    action: "Remove",
  });
  if (agreed) await client.removeWorkspace(id);
}

type Removable = Pick<Workspace, "id" | "name" | "folder" | "worktree">;

export function removeWorktree(host: Host, win: WindowState, { id, name, folder, worktree }: Removable): Promise<void> {
  const { client, where } = host;
  return confirmLosses(win, {
    title: `Remove the worktree ${name}${where}?`,
    body: `This closes its tabs and deletes ${shortPath(worktree ?? folder, host.home)}.`,
    action: "Remove",
    alwaysAsk: true,
    looking: mergeInTheWay(host, id)?.progress,
    slow: {
      progress: "Removing… This goes on if you hide it.",
      done: `The worktree ${name}${where} is removed.`,
      changed: `The worktree ${name}${where} was not removed, since what it holds has changed.`,
    },
    async load(signal) {
      const account = await client.worktreeLosses(id, signal).catch((error) => explainOutdated(error, id));
      const closing = [...host.terminals.value.values()].filter(({ id }) => account.terminals?.includes(id));
      return withDrafts(win, account, closing);
    },
    act: (token) => client.removeConfirmedWorktree(id, token),
  });
}

function explainOutdated(error: unknown, id: string): never {
  if (!(error instanceof Refusal && error.isDaemonOld)) throw error;
  throw new Error(
    `The daemon is from before the update, and cannot tell what would be lost. Run “heed workspace worktree rm ${id}” in a terminal, which looks for itself, or restart the daemon first.`,
  );
}

export async function moveTab(host: Host, { overlays }: WindowState, tab: Tab): Promise<void> {
  const home = host.home;
  const choices = [
    ...host.workspaces.value.map(({ id, name, folder }) => ({
      label: name,
      detail: shortPath(folder, home),
      value: id,
    })),
    { label: "No workspace", value: "" },
  ].filter(({ value }) => value !== tab.workspaceId);
  const workspaceId = await overlays.pick(
    `Move the tab${host.where} to`,
    choices,
    "There is no workspace yet. Add one first.",
  );
  if (workspaceId !== undefined) await host.client.changeTab(tab.id, { workspaceId });
}

export function newAgent(host: Host, { overlays }: WindowState): void {
  overlays.task({ host, inWorktree: false });
}

export function newAgentInWorktree(host: Host, { overlays }: WindowState): void {
  overlays.task({ host, inWorktree: true });
}

export function workspaceMenu(host: Host, win: WindowState, workspace: Workspace): Menu {
  const ifRepository = <Item>(item: Item) => (workspace.branch ? [item] : []);
  const newTask = (inWorktree: boolean) => () => win.overlays.task({ host, inWorktree, workspaceId: workspace.id });
  return [
    [
      { label: "New terminal", run: () => newTab(host, win, { workspace: workspace.id }) },
      { label: "New task…", run: newTask(false) },
      ...ifRepository({ label: "New task in a worktree…", run: newTask(true) }),
    ],
    [
      { label: "Rename workspace…", run: () => rename(host, win, workspace) },
      ...ifRepository({ label: "Worktree set-up command…", run: () => editSetup(host, win, workspace) }),
    ],
    isWorktree(workspace)
      ? [
          { label: "Remove worktree…", run: () => removeWorktree(host, win, workspace) },
          { label: "Remove only the workspace…", run: () => forget(host, win, workspace) },
        ]
      : [{ label: "Remove workspace…", run: () => forget(host, win, workspace) }],
  ];
}
