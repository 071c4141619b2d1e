import { useEffect } from "preact/hooks";
import { shortPath } from "../../model/describe";
import type { HookState, HookStatus } from "../../model/types";
import { useHost, useNative } from "../../ui/context";
import { useTask } from "../../ui/task";
import { useSetting } from "./change";
import { FurtherFolders } from "./FurtherFolders";
import { Card, Input, Row, Switch, Toggle } from "./fields";
import { beforeNoScrollback } from "./History";
import { HOOK_STATUS_NAMES } from "./labels";

const REPAIRS: Partial<Record<HookState, string>> = {
  outdated: "Reinstall",
  error: "Try again",
  not_installed: "Install",
};

export function Terminals() {
  const { mac } = useNative();
  return (
    <>
      <Card>
        <Hooks />
      </Card>
      <FurtherFolders />
      <Card title="Shell and scrollback">
        <Shell />
        <Input
          name="editor"
          label="Editor"
          help="Opens the files that you click in a terminal."
          placeholder="Your default editor"
        />
        <Scrollback />
        <Toggle name="copyOnSelect" label="Copy on select" />
        {mac && <Toggle name="optionAsMeta" label="Option as Meta" help="Option then no longer types å or @." />}
      </Card>
    </>
  );
}

/** The switch, and a row for each agent. */
export function Hooks({ hideAbsent = false }) {
  const host = useHost();
  // Trust is given, and agents are installed, without the daemon hearing of it.
  useEffect(() => void host.client.hooks().then((hooks) => (host.hooks.value = hooks)), [host]);
  const absent = (hooks: HookStatus) => Number(hooks.status === "agent_absent");
  return (
    <>
      <Toggle
        name="enableTerminalAgentHooks"
        label="Enable terminal agent hooks"
        help={`Get notifications and status from terminal agents. This installs hooks in your agent config files${host.where}.`}
      />
      {host.hooks.value
        .filter((hooks) => !(hideAbsent && absent(hooks)))
        .toSorted((a, b) => absent(a) - absent(b))
        .map((hooks) => (
          <AgentHooks key={hooks.agent} hooks={hooks} />
        ))}
    </>
  );
}

export function Shell() {
  return (
    <Input name="shell" label="Shell" help="For new terminals. Arguments are allowed." placeholder="Your login shell" />
  );
}

export function Scrollback() {
  const host = useHost();
  return (
    <>
      <Input name="scrollback" label="Scrollback" help="Lines kept in each terminal." step={1000} />
      <Toggle
        name="saveScrollback"
        label="Keep scrollback after a reboot"
        help={`It is stored on ${host.name || "this disk"}, and deleted with its tab. The history of turns needs this too.`}
        beforeOff={host.settings.saveHistory ? beforeNoScrollback(host) : undefined}
      />
    </>
  );
}

function AgentHooks({ hooks: { agent, name, status, path, error, note, change, foundIn } }: { hooks: HookStatus }) {
  const host = useHost();
  const except = useSetting("hooksExcept", name);
  const sync = useTask();
  const included = !except.value.includes(agent);
  const enabled = host.settings.enableTerminalAgentHooks;
  const present = status !== "agent_absent";
  const wanted = enabled && included;
  const repair = wanted ? REPAIRS[status] : foundIn && "Remove hooks";

  const toggle = () => {
    // An id that is misspelt in the file would keep every agent that is left out from coming back.
    const others = host.hooks.value.map((hooks) => hooks.agent).filter((id) => id !== agent);
    const kept = except.value.filter((id) => others.includes(id));
    return except.save(included ? [...kept, agent] : kept);
  };
  const reinstall = () => sync.run(async () => (host.hooks.value = await host.client.syncHooks()));
  const control = (ids: { id: string }) => (
    <>
      <span class="hook-status" data-status={status}>
        {HOOK_STATUS_NAMES[status]}
      </span>
      {repair && (
        <button type="button" class="button" aria-disabled={sync.busy} onClick={reinstall}>
          {repair}
        </button>
      )}
      <Switch {...ids} on={included} onToggle={toggle} />
    </>
  );

  return (
    <div class="agent-hooks" data-agent={agent} data-idle={!enabled || !present}>
      <Row label={name} help={present ? shortPath(path, host.home) : undefined} control={control}>
        {error && <p class="error">{error}</p>}
        {except.failure || sync.failure}
        {present && note && <p class="dim">{note}</p>}
        {present && change && (
          <details>
            <summary>The exact change</summary>
            <pre>{change}</pre>
          </details>
        )}
      </Row>
    </div>
  );
}
