import { X } from "lucide-preact";
import { useHeed } from "../app/heed";
import { IconButton } from "../ui/IconButton";
import { useTask } from "../ui/task";
import { delays } from "./delays";
import { Card, Input, Select, Toggle } from "./fields";
import { TestRow } from "./TestRow";

export function Agents() {
  return (
    <>
      <Card>
        <Toggle
          name="autoResume"
          label="Resume agents after a restart"
          help="Without this, each tab offers to resume its conversation."
        />
        <Select
          name="standbyAfterSeconds"
          label="Put idle agents on standby"
          help="Pauses a hidden agent that has nothing running. Looking, typing or a message wakes it."
          options={delays(300, 900, 1800, 3600)}
        />
      </Card>
      <AutoTitle />
      <SavedCommands />
    </>
  );
}

function AutoTitle() {
  const { store, client } = useHeed();
  const { titleProvider, titleUrl, enableTerminalAgentHooks } = store.settings;
  const endpoint = titleProvider === "openai";
  const recipient = endpoint
    ? titleUrl || "the endpoint below"
    : "Anthropic, through your own Claude Code and its login";
  const needs = enableTerminalAgentHooks
    ? ""
    : " Heed sees that message only through agent hooks, which are off: see Terminals.";
  return (
    <Card title="Titles">
      <Toggle
        name="autoTitle"
        label="Title tabs from the first message"
        help={`Sends the first message of each new conversation, of any agent and up to 4,000 characters, to ${recipient}.${needs}`}
      />
      <Select
        name="titleProvider"
        label="Provider"
        options={Object.entries({ claude: "Claude Code", openai: "OpenAI-compatible endpoint" })}
      />
      {endpoint && <Input name="titleUrl" label="Endpoint" placeholder="http://localhost:11434/v1" />}
      <Input name="titleModel" label="Model" placeholder={endpoint ? "The model's name" : "The default"} />
      {endpoint && (
        <Input
          name="titleKeyVariable"
          label="Key variable"
          help="The name of the environment variable that holds the key. The key is never stored."
        />
      )}
      <TestRow
        action="Test titles"
        help="Asks for a title for a made-up message."
        test={async () => [await client.testTitle()]}
      />
    </Card>
  );
}

function SavedCommands() {
  const { store, client } = useHeed();
  const task = useTask();
  const saved = Object.entries(store.settings.commands);
  const save = (entries: string[][]) => client.changeSettings({ commands: Object.fromEntries(entries) });

  const add = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const form = event.currentTarget;
    const entry = [...new FormData(form).values()].map((value) => String(value).trim());
    void task.run(() => save([...saved, entry]).then(() => form.reset()));
  };
  const remove = (name: string) => task.run(() => save(saved.filter(([other]) => other !== name)));

  return (
    <Card title="Saved commands">
      {saved.map(([name, command]) => (
        <div key={name} class="row">
          <div class="row-text">
            {name}
            <p class="dim">
              <code>{command}</code>
            </p>
          </div>
          <IconButton icon={X} name={`Remove ${name}`} onClick={() => remove(name)} />
        </div>
      ))}
      <form class="row new-command" onSubmit={add}>
        <input name="name" aria-label="Command name" placeholder="Name" required />
        <input
          name="command"
          aria-label="Command line"
          placeholder="claude --permission-mode plan"
          spellcheck={false}
          required
        />
        <button type="submit" class="button">
          Add
        </button>
        <div class="row-more">
          {task.failure}
          <p class="dim">“New agent here” offers these beside the agents that are installed.</p>
        </div>
      </form>
    </Card>
  );
}
