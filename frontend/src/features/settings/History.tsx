import { count } from "../../model/describe";
import type { Host } from "../../model/host/host";
import type { Question } from "../../model/window/overlays";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useWindow } from "../../ui/context";
import { useTask } from "../../ui/task";
import { Card, Input, Row, Toggle } from "./fields";

const WHAT_GOES = "Every prompt and reply that Heed has kept is deleted, and so are the snapshots of past turns.";
const WHAT_STAYS = "Your agents' own conversations and your files stay as they are.";

function deleting(title: string, action: string, cause = ""): Question {
  return { title, body: `${cause}${WHAT_GOES} ${WHAT_STAYS}`, action, danger: true };
}

function lowering(limit: string, where: string): Question {
  const body = `The turns past this limit are deleted now, with their snapshots. ${WHAT_STAYS}`;
  return { title: `Keep only ${limit} of history${where}?`, body, action: "Lower and delete", danger: true };
}

export function beforeNoScrollback(host: Host): Question {
  return deleting(`Stop keeping scrollback${host.where}?`, "Turn off and delete", "This turns off the history too. ");
}

export function History() {
  const host = useHost();
  const { overlays } = useWindow();
  const clearing = useTask();
  if (!Object.hasOwn(host.settings, "saveHistory")) {
    // A host's own row offers the update.
    if (host.name) return null;
    return (
      <Card title="History">
        <Row
          label="The daemon is too old to keep a history"
          help="Restart it, and turns are kept from then on."
          control={() => <CommandButton id="app.restartDaemon" class="button" />}
        />
      </Card>
    );
  }
  const { where } = host;
  const clear = async () => {
    if (!(await overlays.confirm(deleting(`Clear the history${where}?`, "Clear")))) return;
    await host.client.call("DELETE", "history");
    overlays.say("The history was cleared.");
  };
  const { saveScrollback } = host.settings;
  const kept =
    "Each turn's prompt, final reply, outcome, times and folder, how to resume it, and a snapshot of the files that " +
    `it changed. They stay on ${host.name || "this disk"}, unencrypted, and only you can read them.`;
  return (
    <Card title="History">
      <Toggle
        name="saveHistory"
        label="Keep a history of agents' turns"
        help={saveScrollback ? kept : `${kept} Nothing is kept now, since scrollback is not: see Terminals.`}
        beforeOff={saveScrollback ? deleting(`Turn off the history${where}?`, "Turn off and delete") : undefined}
      />
      <Input
        name="historyDays"
        label="Days to keep"
        help="Older turns are deleted."
        beforeLower={(days) => lowering(count(days, "day"), where)}
      />
      <Input
        name="historyMegabytes"
        label="Size limit, in MiB"
        help="Half for prompts and replies, and half for snapshots. Past it, the oldest are deleted."
        beforeLower={(size) => lowering(`${size} MiB`, where)}
      />
      <Row
        label="Clear the history"
        help="Deletes every turn that has ended, of open and closed tabs."
        control={(ids) => (
          <button
            {...ids}
            type="button"
            class="button"
            aria-disabled={clearing.busy}
            onClick={() => clearing.run(clear)}
          >
            Clear…
          </button>
        )}
      >
        {clearing.failure}
      </Row>
    </Card>
  );
}
