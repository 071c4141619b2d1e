import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { joinDotted, relayOf, shortPath, workspaceTrail } from "../../model/describe";
import type { Host } from "../../model/host/host";
import { isUnseen, MARK_NAMES, markOf, needsUser } from "../../model/mark";
import type { Glance, Terminal } from "../../model/types";
import { useWindow } from "../../ui/context";
import { keepKeyboard } from "../../ui/IconButton";
import { Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Elapsed } from "../../ui/status/Elapsed";
import { useLimitClock } from "../../ui/status/limitClock";
import { previewOf } from "./preview";

export function whereabouts(host: Host, terminal: Terminal, summary: Glance | undefined): string {
  // A workspace and its branch are local, so they say nothing of what runs behind a relay.
  if (terminal.relay) return joinDotted(host.name, terminal.agentName, relayOf(terminal));
  const workspace = host.workspace(terminal.workspaceId);
  const place = workspaceTrail(host.workspaces.value, workspace) || shortPath(terminal.cwd, host.home);
  return joinDotted(host.name, terminal.agentName, place, summary?.branch !== workspace?.name && summary?.branch);
}

export function rowId(terminalId: string): string {
  return `summary-${terminalId}`;
}

interface Props {
  host: Host;
  terminal: Terminal;
  summary: Glance | undefined;
  /** Where the timeline ends. The time in the present state ends there too, or the two would disagree. */
  now: number;
  selected: boolean;
  /** Keeps the rows below from moving under the pointer. */
  holdsHeight: boolean;
  /** The timeline. */
  children: ComponentChildren;
}

export function SummaryRow({ host, terminal, summary, now, selected, holdsHeight, children }: Props) {
  const { selection } = useWindow();
  useLimitClock([terminal]);
  const row = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  useLayoutEffect(() => {
    if (row.current) row.current.style.height = holdsHeight ? `${row.current.getBoundingClientRect().height}px` : "";
  }, [holdsHeight]);
  const { words, screen } = previewOf(terminal, summary);
  // The first click only looks, like an arrow key. With the keyboard in the terminal, Esc would go to its agent.
  const choose = () => (selected ? selection.show(terminal.id) : selection.peek(terminal.id));
  return (
    <button
      ref={row}
      id={rowId(terminal.id)}
      type="button"
      class="summary"
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      data-for={terminal.id}
      data-needs={host.isLinked && needsUser(terminal) ? markOf(terminal) : undefined}
      onMouseDown={keepKeyboard}
      onClick={choose}
    >
      <TerminalDot terminal={terminal} />
      <span class="summary-facts">
        <span class="summary-head">
          <span class="clip summary-title" data-unseen={host.isLinked && isUnseen(terminal)}>
            {terminal.title}
          </span>
          <Badges terminals={[terminal]} />
          <span class="summary-state dim">{host.isLinked ? MARK_NAMES[markOf(terminal)] : "Not connected"}</span>
          <Elapsed terminal={terminal} now={now} />
        </span>
        <span class="clip dim">{whereabouts(host, terminal, summary)}</span>
      </span>
      <span class="summary-preview">
        {words && (
          <span class="summary-words" data-asks={terminal.state === "blocked"}>
            {words}
          </span>
        )}
        {screen && <code class="summary-screen dim">{screen}</code>}
      </span>
      {children}
    </button>
  );
}
