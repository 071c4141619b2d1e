import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useHeed } from "../../app/heed";
import { describeActivity, joinDotted, relayOf, shortPath } from "../../model/describe";
import { isUnseen, MARK_NAMES, markOf } from "../../model/mark";
import type { Glance, Terminal } from "../../model/types";
import type { Store } from "../../model/window/store";
import { keepKeyboard } from "../../ui/IconButton";
import { Badges } from "../../ui/status/Badges";
import { TerminalDot } from "../../ui/status/Dot";
import { Elapsed } from "../../ui/status/Elapsed";

const LAST_LINES = 3;

export function whereabouts(store: Store, terminal: Terminal, glance: Glance | undefined): string {
  // A workspace and its branch are local, so they say nothing of what runs behind a relay.
  if (terminal.relay) return joinDotted(terminal.agentName, relayOf(terminal));
  const place = store.workspace(terminal.workspaceId)?.name ?? shortPath(terminal.cwd, store.daemon.value?.home);
  return joinDotted(terminal.agentName, place, glance?.branch !== place && glance?.branch);
}

export function rowId(terminalId: string): string {
  return `glance-${terminalId}`;
}

interface Props {
  terminal: Terminal;
  glance: Glance | undefined;
  selected: boolean;
  /** The timeline. */
  children: ComponentChildren;
}

export function GlanceRow({ terminal, glance, selected, children }: Props) {
  const { store } = useHeed();
  const row = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  // The first click only looks, like an arrow key. With the keyboard in the terminal, Esc would go to its agent.
  const choose = () => {
    if (selected) return store.show(terminal.id);
    store.peekedId.value = terminal.id;
    store.keyboardWanted.value = "dashboard";
  };
  return (
    <button
      ref={row}
      id={rowId(terminal.id)}
      type="button"
      class="glance"
      role="option"
      tabIndex={-1}
      aria-selected={selected}
      onMouseDown={keepKeyboard}
      onClick={choose}
    >
      <TerminalDot terminal={terminal} />
      <span class="glance-facts">
        <span class="glance-head">
          <span class="clip glance-title" data-unseen={isUnseen(terminal)}>
            {terminal.title}
          </span>
          <Badges terminals={[terminal]} />
          <span class="glance-state dim">{MARK_NAMES[markOf(terminal)]}</span>
          <Elapsed terminal={terminal} />
        </span>
        <span class="clip dim">{whereabouts(store, terminal, glance)}</span>
        <span class="clip">{describeActivity(terminal)}</span>
      </span>
      <code class="glance-screen dim">{glance?.lastLines.slice(-LAST_LINES).join("\n")}</code>
      {children}
    </button>
  );
}
