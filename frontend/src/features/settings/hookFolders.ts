import type { Host } from "../../model/host/host";
import type { HookFolder, HookStatus } from "../../model/types";
import type { Hint } from "../../model/window/preferences";

/** One of an agent's further config folders, such as a second account's. */
export interface AgentFolder {
  agent: HookStatus;
  further: HookFolder;
}

export function wantsHooks(host: Host, agent: string): boolean {
  return host.settings.enableTerminalAgentHooks && !host.settings.hooksExcept.includes(agent);
}

/** The name in dismissedHints of the offer of hooks for a folder. */
export function folderHint({ agent, further }: AgentFolder): Hint {
  return `hooks:${agent.agent}:${further.folder}`;
}

/** The folders that an agent was seen to use, and that lack the hooks which its usual folder gets. */
export function foldersToOffer(host: Host): AgentFolder[] {
  return host.hooks.value
    .filter(({ agent }) => wantsHooks(host, agent))
    .flatMap((agent) => (agent.further ?? []).map((further) => ({ agent, further })))
    .filter(({ further }) => !further.item && ["not_installed", "outdated", "error"].includes(further.hooks.status));
}

export function addFolder(host: Host, agent: string, folder: string): Promise<void> {
  const hookFolders = new Set([...host.settings.hookFolders, `${agent}:${folder}`]);
  return host.client.changeSettings({ hookFolders: [...hookFolders] });
}

/** Declines the folder too, or its offer would come straight back. */
export function removeFolder(host: Host, folder: AgentFolder): Promise<void> {
  const { hookFolders, dismissedHints } = host.settings;
  return host.client.changeSettings({
    hookFolders: hookFolders.filter((item) => item !== folder.further.item),
    dismissedHints: [...new Set([...dismissedHints, folderHint(folder)])],
  });
}
