import { Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { closeTerminal } from "../../model/actions/closing";
import { limitAction } from "../../model/actions/limits";
import { rerun, resume, sureOffers } from "../../model/actions/resume";
import { describeLimit, hasReset } from "../../model/describe";
import type { ResumeOffer, Terminal } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useNative, useWindow } from "../../ui/context";
import { IconButton, keepKeyboard } from "../../ui/IconButton";
import { KeyHint } from "../../ui/KeyHint";
import { Notice } from "../../ui/Notice";
import { useLimitClock } from "../../ui/status/limitClock";

/** A line in doubt is never run for the user. */
const PUT_AT_PROMPT = "Put at the prompt";

/** What the user can do with a terminal whose program is gone, never began, came back otherwise, or has hit a limit. */
export function PaneNotice({ terminal }: { terminal: Terminal }) {
  if (terminal.resume) return <ResumeNotice terminal={terminal} offer={terminal.resume} />;
  if (terminal.exited) return <ExitNotice terminal={terminal} />;
  if (terminal.resumeWarning) return <WarningNotice terminal={terminal} />;
  if (terminal.rerun) return <RerunNotice terminal={terminal} line={terminal.rerun} />;
  if (terminal.limitedUntil) return <LimitNotice terminal={terminal} until={terminal.limitedUntil} />;
  return null;
}

function LimitNotice({ terminal, until }: { terminal: Terminal; until: string }) {
  const action = limitAction(useHost(), terminal);
  useLimitClock([terminal]);
  const limit = hasReset(until) ? "The usage limit has reset." : `${terminal.agentName} is ${describeLimit(until)}.`;
  const plan = terminal.cannotContinue
    ? " Heed cannot continue until you clear the draft or close the dialog."
    : " Heed will tell it to continue, unless it goes on by itself or you do.";
  return (
    <Notice text={terminal.willContinue ? limit + plan : limit}>
      {action && (
        // A button of its own for each action, or a double click's second click would undo the first.
        <button key={action.label} type="button" class="button" onClick={action.run}>
          {action.label}
        </button>
      )}
    </Notice>
  );
}

function WarningNotice({ terminal }: { terminal: Terminal }) {
  const { client } = useHost();
  return (
    <Notice tone="problem" text={`${terminal.resumeWarning}.`} onDismiss={() => client.declineResume(terminal.id)} />
  );
}

function ExitNotice({ terminal }: { terminal: Terminal }) {
  const host = useHost();
  const win = useWindow();
  const hasFailed = terminal.exitCode !== 0 || terminal.attention === "failed";
  return (
    <Offer line={terminal.rerun}>
      <Notice
        tone={hasFailed ? "problem" : "quiet"}
        text={hasFailed ? `The program exited with code ${terminal.exitCode}.` : "The program has ended."}
      >
        <button type="button" class="button" onClick={() => closeTerminal(host, win, terminal)}>
          Close <KeyHint command="tab.close" />
        </button>
      </Notice>
    </Offer>
  );
}

function ResumeNotice({ terminal, offer }: { terminal: Terminal; offer: ResumeOffer }) {
  const host = useHost();
  const win = useWindow();
  const doubt = terminal.resumeDoubt;
  const sentences = [
    offer.cutOff ? `${offer.cutOff}.` : `${offer.agentName} was running here.`,
    terminal.exited && `The program exited with code ${terminal.exitCode}.`,
    doubt && !offer.elsewhere && `Check the line first: ${doubt}.`,
    offer.elsewhere && `Heed cannot resume it, because ${doubt}. Start that shell again, and run this line in it.`,
    !offer.exact && "Resuming leaves it to you to choose the conversation.",
  ];
  const hasOthers = sureOffers(host).some(({ id }) => id !== terminal.id);
  return (
    <Offer line={doubt && offer.command}>
      <Notice text={sentences.filter(Boolean).join(" ")} onDismiss={() => host.client.declineResume(terminal.id)}>
        {!offer.elsewhere && (
          <button
            type="button"
            class={doubt ? "button" : "button primary"}
            title={offer.command}
            onClick={() => resume(host, win, terminal)}
          >
            {doubt ? PUT_AT_PROMPT : "Resume"} <KeyHint command="agent.resume" />
          </button>
        )}
        {hasOthers && <CommandButton id="agent.resumeAll" class="button" />}
      </Notice>
    </Offer>
  );
}

function RerunNotice({ terminal, line }: { terminal: Terminal; line: string }) {
  const host = useHost();
  const win = useWindow();
  const { unsent, rerunDoubt } = terminal;
  const sentences = [
    unsent ? `This has not run, because ${unsent}.` : "This was running here.",
    rerunDoubt && `Check it first: ${rerunDoubt}.`,
  ];
  const verb = unsent ? "Run" : "Run again";
  return (
    <Offer line={line}>
      <Notice text={sentences.filter(Boolean).join(" ")} onDismiss={() => host.client.declineRerun(terminal.id)}>
        <button type="button" class="button" onClick={() => rerun(host, win, terminal)}>
          {rerunDoubt ? PUT_AT_PROMPT : verb}
        </button>
      </Notice>
    </Offer>
  );
}

/** A notice, and below it the whole of the command line that it is about. */
function Offer({ line, children }: { line: string | undefined; children: ComponentChildren }) {
  const { bridge } = useNative();
  return (
    <>
      {children}
      {line && (
        <div class="offered-line">
          <pre>{line}</pre>
          <span onMouseDownCapture={keepKeyboard}>
            <IconButton icon={Copy} name="Copy the line" onClick={() => bridge.WriteClipboard(line)} />
          </span>
        </div>
      )}
    </>
  );
}
