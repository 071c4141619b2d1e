import { useEffect } from "preact/hooks";
import { shortPath } from "../../model/describe";
import type { HookState, InstallStatus } from "../../model/types";
import { useHost } from "../../ui/context";
import { useTask } from "../../ui/task";
import { Card, Row, Toggle } from "./fields";

const STATUS_NAMES: Partial<Record<HookState, string>> = {
  not_installed: "No skill",
  installed: "Skill installed",
  outdated: "Skill outdated",
  error: "Error",
};

export function Skill() {
  const host = useHost();
  // Agents are installed, and files edited, without the daemon hearing of it.
  useEffect(() => void host.client.hooks().then((hooks) => (host.hooks.value = hooks)), [host]);
  const enabled = host.settings.enableAgentSkill;
  const rows = host.hooks.value.flatMap(({ name, skill, further = [] }) =>
    [skill, ...further.filter(({ item }) => item).map((folder) => folder.skill)].map(
      (found) =>
        found &&
        (enabled ? found.status !== "agent_absent" : found.foundIn) && (
          <AgentSkill key={`${name} ${found.path}`} name={name} skill={found} />
        ),
    ),
  );
  return (
    <Card title="Delegation">
      <Toggle
        name="enableAgentSkill"
        label="Install Heed's skill"
        help="Teaches your agents to start other agents in tabs and hand work to them. It adds one file to each agent's skills folder, and grants no permission."
      />
      {rows}
    </Card>
  );
}

function AgentSkill({ name, skill: { status, path, error } }: { name: string; skill: InstallStatus }) {
  const host = useHost();
  const task = useTask();
  const repair = host.settings.enableAgentSkill ? status !== "installed" && "Try again" : "Remove skill";
  const sync = () => task.run(async () => (host.hooks.value = await host.client.syncSkill()));
  const control = () => (
    <>
      <span class="hook-status" data-status={status}>
        {STATUS_NAMES[status]}
      </span>
      {repair && (
        <button type="button" class="button" aria-disabled={task.busy} onClick={sync}>
          {repair}
        </button>
      )}
    </>
  );
  return (
    <div class="agent-hooks" data-skill={name}>
      <Row label={name} help={shortPath(path, host.home)} control={control}>
        {error && <p class="error">{error}</p>}
        {task.failure}
      </Row>
    </div>
  );
}
