import type { Host } from "../../../model/host/host";

/** The merge that holds up changes to the worktrees of a workspace's or worktree's repository, if there is one. */
export function mergeInTheWay(host: Host, id: string | undefined): { id: string; progress: string } | undefined {
  const all = host.workspaces.value.flatMap((workspace) => {
    const { mergingId, otherWorktrees = [] } = workspace;
    const repository = workspace.parentId || workspace.id;
    return [workspace, ...otherWorktrees].map(({ id, name }) => ({ id, name, repository, mergingId }));
  });
  const repository = all.find((each) => each.id === id)?.repository;
  const merging = all.find((each) => each.repository === repository && each.id === each.mergingId);
  return merging && { id: merging.id, progress: `Waiting for the merge of ${merging.name}…` };
}
