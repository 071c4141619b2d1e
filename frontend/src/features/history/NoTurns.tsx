import { count } from "../../model/describe";
import { useCommands, useHost, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";

export const NEEDS_HOOKS = "Heed needs agent hooks to see prompts and replies";

export function SettingsButton({ section, label }: { section: string; label: string }) {
  const { settingsSection } = useWindow();
  const commands = useCommands();
  const open = () => {
    settingsSection.value = section;
    commands.find("view.settings")?.run();
  };
  return (
    <button type="button" class="button" onClick={open}>
      {label}
    </button>
  );
}

export function HooksButton() {
  const { name } = useHost();
  return <SettingsButton section={name ? `Hosts/${name}` : "Terminals"} label="Set up hooks…" />;
}

/** Says why nothing is listed, and what would change that. */
export function NoTurns({ query }: { query: string }) {
  const { saveHistory, saveScrollback, historyDays, enableTerminalAgentHooks } = useHost().settings;
  if (!saveHistory || !saveScrollback) {
    const why = saveScrollback ? "" : " That is because it is set to keep no scrollback on disk.";
    return (
      <Empty title="History is off" text={`Heed keeps no prompts or replies.${why}`}>
        <SettingsButton section={saveScrollback ? "Agents" : "Terminals"} label="Open Settings" />
      </Empty>
    );
  }
  const kept = count(historyDays, "day");
  const text = query
    ? `No prompt or reply of the last ${kept} holds this text.`
    : `Each prompt and reply shows here when its turn ends, and stays for ${kept}, also after its tab is closed.`;
  return (
    <Empty
      title={query ? "No turn matches" : "No turns yet"}
      text={enableTerminalAgentHooks ? text : `${text} ${NEEDS_HOOKS}, and they are off.`}
    >
      {!enableTerminalAgentHooks && <HooksButton />}
    </Empty>
  );
}
