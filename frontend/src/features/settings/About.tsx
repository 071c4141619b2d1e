import { shortPath } from "../../model/describe";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useNative } from "../../ui/context";
import { Card } from "./fields";
import { TestRow } from "./TestRow";

export function About() {
  const host = useHost();
  const { version } = useNative();
  const daemon = host.daemon.value;
  if (!daemon) return null;
  const facts = { Window: version, Daemon: daemon.version, "Settings file": shortPath(daemon.configPath, daemon.home) };
  return (
    <>
      <Card>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name} class="row">
            <span class="row-text">{name}</span>
            <code class="dim">{value}</code>
          </div>
        ))}
        <div class="row">
          <p class="row-text dim">
            The daemon runs your terminals, with or without this window.
            {daemon.holderPid > 0 && " A restart ends none of them."}
          </p>
          <CommandButton id="app.restartDaemon" class="button" />
        </div>
      </Card>
      <Card title="Set-up">
        <TestRow
          action="Check set-up"
          help="Tries the daemon, each agent's hooks, notifications and the renderer, and gives the fix for what fails."
          test={() => host.client.doctor(version)}
        />
      </Card>
    </>
  );
}
