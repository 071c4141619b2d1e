import { useHost } from "../../ui/context";
import { delays } from "./delays";
import { Card, Input, Select, Toggle } from "./fields";
import { History } from "./History";
import { TITLE_LABELS, withTitleLabels } from "./labels";
import { SavedCommands } from "./SavedCommands";
import { Skill } from "./Skill";
import { TestRow } from "./TestRow";

export function Agents() {
  return (
    <>
      <Card>
        <Toggle
          name="autoResume"
          label="Resume agents after a reboot"
          help="Without this, each tab offers to resume its conversation."
        />
        <Select
          name="standbyAfterSeconds"
          label="Put idle agents on standby"
          help="Pauses a hidden agent that has nothing running. Looking, typing or a message wakes it."
          options={delays(300, 900, 1800, 3600)}
        />
      </Card>
      <History />
      <Skill />
      <AutoTitle />
      <SavedCommands />
    </>
  );
}

function AutoTitle() {
  const host = useHost();
  const { titleProvider, titleUrl, enableTerminalAgentHooks } = host.settings;
  const endpoint = titleProvider === "openai";
  const recipient = endpoint
    ? titleUrl || "the endpoint below"
    : "Anthropic, through your own Claude Code and its login";
  const needs = enableTerminalAgentHooks
    ? ""
    : " Heed sees that message only through agent hooks, which are off: see Terminals.";
  const test = async () => {
    const check = await host.client.testTitle();
    return [{ ...check, detail: withTitleLabels(check.detail) }];
  };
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
      {endpoint && <Input name="titleUrl" label={TITLE_LABELS.titleUrl} placeholder="http://localhost:11434/v1" />}
      <Input
        name="titleModel"
        label={TITLE_LABELS.titleModel}
        placeholder={endpoint ? "The model's name" : "The default"}
      />
      {endpoint && (
        <Input
          name="titleKeyVariable"
          label={TITLE_LABELS.titleKeyVariable}
          placeholder="Such as OPENAI_API_KEY"
          help="The name of the environment variable that holds the key. The key is never stored."
        />
      )}
      <TestRow action="Test titles" help="Asks for a title for a made-up message." test={test} />
    </Card>
  );
}
