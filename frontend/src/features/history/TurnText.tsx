import { Copy } from "lucide-preact";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { asSentence, joinDotted, shortPath, total } from "../../model/describe";
import { messageOf } from "../../model/host/client";
import { useHost, useNative, useWindow } from "../../ui/context";
import { IconButton } from "../../ui/IconButton";
import { Keys } from "../../ui/KeyHint";
import { useTask } from "../../ui/task";
import { resumeTurn, runsConversation, showChanges, terminalOf } from "./actions";
import { HooksButton, NEEDS_HOOKS } from "./NoTurns";
import type { HostTurn } from "./turns";
import { agentName, Marked, when } from "./words";

const ENDINGS: Record<string, string> = { finished: "took", failed: "failed after", interrupted: "interrupted after" };

interface Props {
  turn: HostTurn;
  query: string;
  /** What scrolls the prompt and the reply. */
  scroller: RefObject<HTMLElement>;
  resumeButton: RefObject<HTMLButtonElement>;
}

/** One turn in full, with what can be done about it. */
export function TurnText({ turn, query, scroller, resumeButton }: Props) {
  const host = useHost();
  const win = useWindow();
  const task = useTask();
  useLayoutEffect(() => {
    scroller.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [scroller, query]);

  const terminal = terminalOf(turn);
  const resume = () =>
    task.run(() =>
      resumeTurn(win, turn).catch((cause: unknown) => {
        throw new Error(asSentence(messageOf(cause)));
      }),
    );
  // The keys that the buttons name hold here too. Otherwise Shift+Enter would press Resume, where Enter leaves the keyboard.
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    if (event.shiftKey) showChanges(win, turn);
    else if (terminal && event.target === scroller.current) win.selection.open(terminal.id);
    else return;
    event.preventDefault();
  };
  const length = total(Date.parse(turn.endedAt) - Date.parse(turn.startedAt));
  const ending = `${ENDINGS[turn.outcome] ?? turn.outcome} ${length}`;
  const facts = joinDotted(
    host.name,
    agentName(host, turn),
    when(host.localTime(turn.startedAt)),
    ending,
    shortPath(turn.cwd, host.home),
  );
  return (
    <article class="turn" aria-label="The chosen turn" onKeyDown={onKeyDown}>
      <header>
        <div class="turn-facts">
          <h2 class="clip">{turn.title}</h2>
          <p class="dim">{facts}</p>
        </div>
        <div class="turn-actions">
          {terminal && (
            <button type="button" class="button" onClick={() => win.selection.open(terminal.id)}>
              Go to tab <Keys keys="Enter" />
            </button>
          )}
          {!runsConversation(terminal, turn) && (
            <button ref={resumeButton} type="button" class="button" aria-disabled={task.busy} onClick={resume}>
              Resume
            </button>
          )}
          <button type="button" class="button" onClick={() => showChanges(win, turn)}>
            Changes <Keys keys="Shift+Enter" />
          </button>
        </div>
        {task.failure}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={scroller} class="turn-text" tabIndex={0} aria-label="Prompt and reply">
        <Part name="Prompt" text={turn.prompt} query={query} />
        {!turn.prompt && <p class="dim">The agent reported no prompt.</p>}
        <Part name={turn.outcome === "failed" ? "Error" : "Reply"} text={turn.reply} query={query} />
        {!turn.reply && <p class="dim">The agent reported no reply.</p>}
        {(!turn.prompt || !turn.reply) && <HooksHint agent={turn.agent} />}
      </section>
    </article>
  );
}

function Part({ name, text, query }: { name: string; text: string; query: string }) {
  const { bridge } = useNative();
  const { overlays } = useWindow();
  const what = name.toLowerCase();
  const copy = () => bridge.WriteClipboard(text).then(() => overlays.say(`The ${what} was copied.`));
  return (
    <>
      <div class="turn-part">
        <h3 class="dim">{name}</h3>
        {text && <IconButton icon={Copy} name={`Copy the ${what}`} onClick={copy} />}
      </div>
      {text && (
        <pre>
          <Marked text={text} query={query} />
        </pre>
      )}
    </>
  );
}

function HooksHint({ agent }: { agent: string }) {
  const host = useHost();
  const { enableTerminalAgentHooks, hooksExcept } = host.settings;
  if (enableTerminalAgentHooks && !hooksExcept.includes(agent)) return null;
  return (
    <>
      <p class="dim">
        {NEEDS_HOOKS}, and they are off{host.where}.
      </p>
      <HooksButton />
    </>
  );
}
