import type { Heed } from "../app/heed";
import type { Tab, Terminal, Workspace } from "../daemon/types";
import { count, shortPath } from "../status/describe";
import { newTab } from "../tabs/actions";
import type { Choice, Menu } from "../ui/overlays";

export async function addFolder(heed: Heed): Promise<void> {
  const folder = await heed.bridge.PickFolder();
  if (folder) await newTab(heed, { workspace: (await heed.client.newWorkspace({ folder })).id });
}

export function addFromTerminal({ client }: Heed, { id }: Terminal): Promise<Workspace> {
  return client.newWorkspace({ fromTerminal: id });
}

export function rename({ overlays, client }: Heed, { id, name }: Workspace): Promise<void> {
  const submit = (text: string) => client.changeWorkspace(id, { name: text });
  return overlays.ask({ title: "Rename workspace", label: "Name", value: name, action: "Rename", submit });
}

export function editSetup({ store, overlays, client }: Heed, workspace: Workspace): Promise<void> {
  const { id, name, setup } = store.workspace(workspace.parentId) ?? workspace;
  return overlays.ask({
    title: `Set-up command for ${name}`,
    label: "Command",
    value: setup,
    placeholder: "npm ci",
    help: "It runs in each new worktree, before the agent starts. $HEED_REPOSITORY names the repository's own folder.",
    action: "Save",
    submit: (text) => client.changeWorkspace(id, { setup: text }),
  });
}

export async function remove(heed: Heed, workspace: Workspace): Promise<void> {
  if (workspace.parentId) return removeWorktree(heed, workspace);
  const agreed = await heed.overlays.confirm({
    title: `Remove the workspace ${workspace.name}?`,
    body: "Its tabs stay open, and its files stay where they are.",
    action: "Remove",
  });
  if (agreed) await heed.client.removeWorkspace(workspace.id);
}

async function removeWorktree({ store, client, overlays }: Heed, { id, name, folder }: Workspace): Promise<void> {
  const { uncommitted, unmerged } = await client.unsavedWork(id);
  const risks = [
    ...(uncommitted.length ? [count(uncommitted.length, "uncommitted file")] : []),
    ...(unmerged.length ? [`${count(unmerged.length, "unmerged commit")}, which its branch keeps`] : []),
  ];
  const holds = risks.length ? `It holds ${risks.join(" and ")}:` : "All its work is committed and merged.";
  const agreed = await overlays.confirm({
    title: `Remove the worktree ${name}?`,
    body: `This closes its tabs and deletes ${shortPath(folder, store.daemon.value?.home)}, with the files that git ignores. ${holds}`,
    items: [...uncommitted.map((file) => `Uncommitted: ${file}`), ...unmerged.map((subject) => `Unmerged: ${subject}`)],
    action: risks.length ? "Remove anyway" : "Remove",
    danger: true,
  });
  if (agreed) await client.removeWorktree(id, risks.length > 0);
}

export async function moveTab({ store, overlays, client }: Heed, tab: Tab): Promise<void> {
  const home = store.daemon.value?.home;
  const choices = [
    ...store.workspaces.value.map(({ id, name, folder }) => ({
      label: name,
      detail: shortPath(folder, home),
      value: id,
    })),
    { label: "No workspace", value: "" },
  ].filter(({ value }) => value !== tab.workspaceId);
  const workspaceId = await overlays.pick("Move the tab to", choices, "There is no workspace yet. Add one first.");
  if (workspaceId !== undefined) await client.changeTab(tab.id, { workspaceId });
}

/** The command line to run. With only one to choose from, there is no question. */
async function pickLauncher({ client, overlays }: Heed, title: string, extra: Choice<string>[] = []) {
  const launchers = (await client.launchers()).map(({ name, command }) => ({
    label: name,
    detail: command,
    value: command,
  }));
  const choices = [...launchers, ...extra];
  if (choices.length === 1) return choices[0]?.value;
  return overlays.pick(
    title,
    choices,
    "No agent is on your PATH. Install one, or save a command in Settings, under Agents.",
  );
}

export async function newAgent(heed: Heed, workspace?: Workspace): Promise<void> {
  const run = await pickLauncher(heed, "Start an agent");
  if (run) await newTab(heed, { run, workspace: workspace?.id });
}

/** A tab outside every workspace first gets one for its repository. */
export async function newAgentInWorktree(heed: Heed, chosen?: Workspace): Promise<void> {
  const { store, client, overlays } = heed;
  const terminal = store.active.value;
  let workspace = chosen ?? store.workspace(store.selectedTab.value?.workspaceId);
  const run = await pickLauncher(heed, "Start in a new worktree", [{ label: "Only a shell", value: "" }]);
  if (run === undefined) return;
  await overlays.ask({
    title: "New worktree",
    label: "Branch",
    placeholder: "Name of the new branch",
    help: `Heed makes the branch, and a folder for it, from ${workspace?.name ?? "this tab's repository"}.`,
    action: "Create",
    async submit(branch) {
      workspace ??= terminal && (await addFromTerminal(heed, terminal));
      if (!workspace) throw new Error("Open a terminal in a git repository first.");
      store.open((await client.newWorktree(workspace.parentId || workspace.id, { branch, run })).terminal.id);
    },
  });
}

export function workspaceMenu(heed: Heed, workspace: Workspace): Menu {
  const ifRepository = <Item>(item: Item) => (workspace.branch ? [item] : []);
  return [
    [
      { label: "New terminal", run: () => newTab(heed, { workspace: workspace.id }) },
      { label: "New agent here…", run: () => newAgent(heed, workspace) },
      ...ifRepository({ label: "New agent in a worktree…", run: () => newAgentInWorktree(heed, workspace) }),
    ],
    [
      { label: "Rename…", run: () => rename(heed, workspace) },
      ...ifRepository({ label: "Worktree set-up command…", run: () => editSetup(heed, workspace) }),
    ],
    [{ label: workspace.parentId ? "Remove worktree…" : "Remove workspace…", run: () => remove(heed, workspace) }],
  ];
}
