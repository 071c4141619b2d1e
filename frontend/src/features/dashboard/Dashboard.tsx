import "./dashboard.css";
import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { useHeed } from "../../app/heed";
import { togglePage } from "../../app/navigation";
import { duration } from "../../model/describe";
import { MARK_NAMES, markOf } from "../../model/mark";
import { search } from "../../model/search";
import type { Terminal } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { Empty } from "../../ui/Empty";
import { IconButton } from "../../ui/IconButton";
import { stepInList, useKeyboardRequest } from "../../ui/keyboard";
import { Notice } from "../../ui/Notice";
import { Pane } from "../panes/Pane";
import { GlanceRow, rowId, whereabouts } from "./GlanceRow";
import { type Glances, useGlances } from "./glances";
import { Messages } from "./Messages";
import { useOrder } from "./order";
import { TimelineBar, Totals } from "./TimelineBar";
import { stretches, windowFor } from "./timeline";

export function Dashboard() {
  const { store } = useHeed();
  const peeked = store.peeked.value;
  return (
    <div class="dashboard">
      <Overview selectedId={peeked?.id} />
      {peeked && (
        <div key={peeked.id} class="peek">
          <Pane terminal={peeked} />
          <Messages terminal={peeked} />
        </div>
      )}
    </div>
  );
}

/** The keyboard stays in the filter: arrows choose a row, and Enter goes into its terminal. */
function Overview({ selectedId }: { selectedId: string | undefined }) {
  const heed = useHeed();
  const { store } = heed;
  const glances = useGlances();
  const filter = useRef<HTMLInputElement>(null);
  const query = useSignal("");
  const pointedAt = useSignal(false);
  useKeyboardRequest("dashboard", () => filter.current?.focus());

  const textOf = (each: Terminal) =>
    [each.title, whereabouts(store, each, glances.byTerminal.get(each.id)), MARK_NAMES[markOf(each)], each.detail].join(
      " ",
    );
  // Rows must not move under the keyboard or the pointer.
  const ordered = useOrder([...store.terminals.value.values()], Boolean(selectedId) || pointedAt.value);
  const matching = () => {
    const found = new Set(search(ordered, query.value, textOf));
    return ordered.filter((terminal) => found.has(terminal));
  };
  const rows = matching();

  const onKeyDown = (event: KeyboardEvent) => {
    const current = matching();
    const index = current.findIndex(({ id }) => id === store.peekedId.value);
    const next = current[stepInList(event, index, current.length) ?? -1];
    const entered = current[Math.max(index, 0)];
    if (next) {
      store.peekedId.value = next.id;
    } else if (event.key === "Enter" && entered && !event.isComposing) {
      event.preventDefault();
      store.show(entered.id);
    } else if (event.key === "Escape") {
      if (query.value) query.value = "";
      else togglePage(heed, "dashboard");
    }
  };

  return (
    <section
      class="page overview"
      aria-label="Dashboard"
      onPointerMove={({ target }) =>
        (pointedAt.value = target instanceof Element && target.closest(".glance") !== null)
      }
      onPointerLeave={() => (pointedAt.value = false)}
    >
      <header class="page-header">
        <h1>Dashboard</h1>
        <input
          ref={filter}
          role="combobox"
          aria-label="Filter terminals"
          aria-controls="glances"
          aria-expanded={rows.length > 0}
          aria-activedescendant={rows.some(({ id }) => id === selectedId) && selectedId ? rowId(selectedId) : undefined}
          placeholder="Filter, ↓ to look, Enter to answer"
          spellcheck={false}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon={X} name="Close dashboard" onClick={() => togglePage(heed, "dashboard")} />
      </header>
      {rows.length > 0 && <Rows rows={rows} glances={glances} selectedId={selectedId} />}
      {rows.length === 0 && query.value && <Empty title="No terminal matches" text="Press Esc to clear the filter." />}
      {rows.length === 0 && !query.value && (
        <Empty title="No terminal is open" text="Every terminal shows here, the most urgent first.">
          <CommandButton id="agent.new" class="button" />
        </Empty>
      )}
      {glances.error && <Notice tone="problem" text={`Screens and timelines are not up to date. ${glances.error}`} />}
    </section>
  );
}

function Rows({ rows, glances, selectedId }: { rows: Terminal[]; glances: Glances; selectedId: string | undefined }) {
  const { byTerminal, at: now } = glances;
  const timelineOf = ({ id }: Terminal) => byTerminal.get(id)?.timeline ?? [];
  const length = windowFor(rows.map(timelineOf), now);
  const from = now - length;
  const stretchesOf = (terminal: Terminal) => stretches(timelineOf(terminal), from, now);
  return (
    <>
      <div id="glances" role="listbox" aria-label="Terminals">
        {rows.map((terminal) => (
          <GlanceRow
            key={terminal.id}
            terminal={terminal}
            glance={byTerminal.get(terminal.id)}
            selected={terminal.id === selectedId}
          >
            <TimelineBar stretches={stretchesOf(terminal)} from={from} now={now} />
          </GlanceRow>
        ))}
      </div>
      <footer class="overview-footer dim">
        <span class="clip">Last {duration(length).label}, in all</span>
        <Totals stretches={rows.flatMap(stretchesOf)} />
      </footer>
    </>
  );
}
