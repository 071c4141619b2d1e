import { useHeed } from "../app/heed";
import { CommandButton } from "../commands/CommandButton";
import { shortPath } from "../status/describe";
import { Card } from "./fields";

export function About() {
  const { store, version } = useHeed();
  const daemon = store.daemon.value;
  if (!daemon) return null;
  const facts = { Window: version, Daemon: daemon.version, "Settings file": shortPath(daemon.configPath, daemon.home) };
  return (
    <Card>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name} class="row">
          <span class="row-text">{name}</span>
          <code class="dim">{value}</code>
        </div>
      ))}
      <div class="row">
        <p class="row-text dim">
          {daemon.version === version
            ? "The daemon runs your terminals, with or without this window."
            : "The daemon is of another version. Restart it when your agents can be interrupted."}
        </p>
        <CommandButton id="app.restartDaemon" class="button" />
      </div>
    </Card>
  );
}
