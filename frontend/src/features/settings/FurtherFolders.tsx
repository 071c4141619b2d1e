import { useSignal } from "@preact/signals";
import { shortPath } from "../../model/describe";
import { useHost } from "../../ui/context";
import { useTask } from "../../ui/task";
import { Card, Row } from "./fields";
import { type AgentFolder, addFolder, removeFolder, wantsHooks } from "./hookFolders";
import { HOOK_STATUS_NAMES } from "./labels";

export function FurtherFolders() {
  const host = useHost();
  const folders = host.hooks.value.flatMap((agent) => (agent.further ?? []).map((further) => ({ agent, further })));
  return (
    <Card title="Second accounts">
      {folders.map((folder) => (
        <Folder key={`${folder.agent.agent}:${folder.further.folder}`} {...folder} />
      ))}
      <NewFolder />
    </Card>
  );
}

function Folder({ agent, further }: AgentFolder) {
  const host = useHost();
  const task = useTask();
  const { status, error } = further.hooks;
  const name = shortPath(further.folder, host.home);
  const change = () =>
    task.run(() =>
      further.item ? removeFolder(host, { agent, further }) : addFolder(host, agent.agent, further.folder),
    );
  const sync = () => task.run(async () => (host.hooks.value = await host.client.syncHooks()));
  const wanted = wantsHooks(host, agent.agent);
  const needsRepair = wanted && further.item && ["error", "outdated", "not_installed"].includes(status);
  const action = further.item ? "Remove" : wanted ? "Install hooks" : "Add";
  const control = () => (
    <>
      <span class="hook-status" data-status={status}>
        {HOOK_STATUS_NAMES[status]}
      </span>
      {needsRepair && (
        <button type="button" class="button" aria-disabled={task.busy} onClick={sync}>
          {status === "error" ? "Try again" : "Install"}
        </button>
      )}
      <button type="button" class="button" aria-label={`${action}: ${name}`} aria-disabled={task.busy} onClick={change}>
        {action}
      </button>
    </>
  );
  return (
    <div class="agent-hooks" data-folder={further.folder}>
      <Row label={agent.name} help={further.item ? name : `${name}, seen in a terminal`} control={control}>
        {error && <p class="error">{error}</p>}
        {task.failure}
        {status === "needs_trust" && <p class="dim">{further.note}</p>}
      </Row>
    </div>
  );
}

function NewFolder() {
  const host = useHost();
  const task = useTask();
  const agents = host.hooks.value.filter(({ status }) => status !== "agent_absent");
  const chosen = useSignal("");
  const folder = useSignal("");
  const agent = chosen.value || agents[0]?.agent;
  const add = (event: Event) => {
    event.preventDefault();
    const path = folder.value.trim();
    if (!agent || !path) return;
    void task.run(async () => {
      if (!/^~?\//.test(path)) throw new Error("Give the folder's full path, which starts with / or ~/.");
      const usual = agents.find((found) => found.agent === agent)?.folder;
      if (usual && [usual, shortPath(usual, host.home)].includes(path.replace(/\/+$/, ""))) {
        throw new Error("That is this agent's usual folder, which needs no adding.");
      }
      await addFolder(host, agent, path);
      folder.value = "";
    });
  };
  const control = (ids: { id: string }) => (
    <form class="new-folder" onSubmit={add}>
      <span class="select">
        <select aria-label="Agent" value={agent} onChange={({ currentTarget }) => (chosen.value = currentTarget.value)}>
          {agents.map(({ agent, name }) => (
            <option key={agent} value={agent}>
              {name}
            </option>
          ))}
        </select>
      </span>
      <input
        {...ids}
        type="text"
        placeholder="Its full path"
        spellcheck={false}
        value={folder.value}
        onInput={({ currentTarget }) => (folder.value = currentTarget.value)}
      />
      <button type="submit" class="button" aria-disabled={task.busy || !agent}>
        Add
      </button>
    </form>
  );
  return (
    <Row
      label="Add a config folder"
      help="A second account keeps its settings in a folder of its own. One that you add gets the hooks and the skill, while they are on."
      control={control}
    >
      {task.failure}
    </Row>
  );
}
