import { useHeed } from "../app/heed";
import { CommandButton } from "../commands/CommandButton";
import type { Terminal } from "../daemon/types";
import { closeTerminal } from "../tabs/closing";
import { resume } from "../tabs/resume";
import { KeyHint } from "../ui/KeyHint";
import { Notice } from "../ui/Notice";

/** What the user can do with a terminal whose program is gone. */
export function PaneNotice({ terminal }: { terminal: Terminal }) {
  const heed = useHeed();
  const offer = terminal.resume;
  if (terminal.exited) {
    return (
      <Notice tone="problem" text={`The program exited with code ${terminal.exitCode}.`}>
        <button type="button" class="button" onClick={() => closeTerminal(heed, terminal)}>
          Close <KeyHint command="tab.close" />
        </button>
      </Notice>
    );
  }
  if (!offer) return null;
  const picker = offer.exact ? "" : " Resuming opens its list of conversations.";
  return (
    <Notice
      text={`${offer.agentName} was running here.${picker}`}
      onDismiss={() => heed.client.declineResume(terminal.id)}
    >
      <button type="button" class="button primary" title={offer.command} onClick={() => resume(heed, terminal)}>
        Resume <KeyHint command="agent.resume" />
      </button>
      {heed.store.resumable.value.length > 1 && <CommandButton id="agent.resumeAll" class="button" />}
    </Notice>
  );
}
