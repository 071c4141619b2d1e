import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useRef } from "preact/hooks";
import { duration } from "../../model/describe";
import type { Host } from "../../model/host/host";
import type { Hosts } from "../../model/host/hosts";
import { MARK_NAMES, markOf } from "../../model/mark";
import { search } from "../../model/search";
import type { Glance, Terminal } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { useHosts, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { stepInList, useFocusRequest } from "../../ui/focus";
import { IconButton } from "../../ui/IconButton";
import { Notice } from "../../ui/Notice";
import { OnHost } from "../../ui/OnHost";
import type { PaneSlot } from "../../ui/slots";
import { OutOfSight } from "../../ui/status/OutOfSight";
import { Messages } from "./Messages";
import { useOrder } from "./order";
import { previewOf } from "./preview";
import { rowId, SummaryRow, whereabouts } from "./SummaryRow";
import { type Summaries, useSummaries } from "./summaries";
import { TimelineBar, Totals } from "./TimelineBar";
import { stretches, totalsOfRows, windowFor } from "./timeline";

function hostOf(hosts: Hosts, { host = "" }: Terminal): Host {
  return hosts.named(host) ?? hosts.local;
}

function summaryOf(hosts: Hosts, { byHost }: Summaries, terminal: Terminal): Glance | undefined {
  return byHost.get(hostOf(hosts, terminal))?.byTerminal.get(terminal.id);
}

export function Dashboard({ renderPane }: PaneSlot) {
  const { selection } = useWindow();
  const peeked = selection.peeked.value;
  return (
    <div class="dashboard">
      <Overview selectedId={peeked?.id} />
      {peeked && (
        <div key={peeked.id} class="peek">
          <OnHost host={selection.host.value}>{renderPane(peeked)}</OnHost>
          <OnHost host={selection.host.value}>
            {" "}
            <Messages terminal={peeked} />
          </OnHost>
        </div>
      )}
    </div>
  );
}

/** The keyboard stays in the filter: arrows choose a row, and Enter goes into its terminal. */
function Overview({ selectedId }: { selectedId: string | undefined }) {
  const { hosts, selection, focus } = useWindow();
  const summaries = useSummaries();
  const filter = useRef<HTMLInputElement>(null);
  const query = useSignal("");
  const pointedAt = useSignal(false);
  useFocusRequest({ kind: "page" }, () => filter.current?.focus());

  const textOf = (each: Terminal) => {
    const summary = summaryOf(hosts, summaries, each);
    const { words, screen } = previewOf(each, summary);
    return [each.title, whereabouts(hostOf(hosts, each), each, summary), MARK_NAMES[markOf(each)], words, screen].join(
      " ",
    );
  };
  // Rows must not move under the keyboard or the pointer.
  const ordered = useOrder(hosts, Boolean(selectedId) || pointedAt.value);
  const matching = () => {
    const found = new Set(search(ordered, query.value, textOf));
    return ordered.filter((terminal) => found.has(terminal));
  };
  const rows = matching();
  const error = hosts.linked.value.map((host) => summaries.byHost.get(host)?.error).find(Boolean);
  // With the keyboard in the terminal beside the list, Esc would go to its program.
  const howToClear = focus.terminalId.value ? "Change or clear the filter." : "Press Esc to clear the filter.";

  const onKeyDown = (event: KeyboardEvent) => {
    const current = matching();
    const index = current.findIndex(({ id }) => id === selection.peekedId.value);
    const next = current[stepInList(event, index, current.length) ?? -1];
    const entered = current[Math.max(index, 0)];
    if (next) {
      selection.peekedId.value = next.id;
    } else if (event.key === "Enter" && entered) {
      event.preventDefault();
      selection.show(entered.id);
    } else if (event.key === "Escape") {
      if (query.value) query.value = "";
      else selection.closePage();
    }
  };

  return (
    <section
      class="page overview"
      aria-label="Dashboard"
      onPointerMove={({ target }) =>
        (pointedAt.value = target instanceof Element && target.closest(".summary") !== null)
      }
      onPointerLeave={() => (pointedAt.value = false)}
    >
      <header class="page-header">
        <h1>Dashboard</h1>
        <input
          ref={filter}
          role="combobox"
          aria-label="Filter terminals"
          aria-controls="summaries"
          aria-expanded={rows.length > 0}
          aria-activedescendant={rows.some(({ id }) => id === selectedId) && selectedId ? rowId(selectedId) : undefined}
          placeholder="Filter, ↓ to look, Enter to answer"
          spellcheck={false}
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <IconButton icon={X} name="Close dashboard" onClick={() => selection.closePage()} />
      </header>
      {rows.length > 0 && (
        <Rows rows={rows} summaries={summaries} selectedId={selectedId} isPointedAt={pointedAt.value} />
      )}
      {rows.length === 0 && query.value && <Empty title="No terminal matches" text={howToClear} />}
      {rows.length === 0 && !query.value && (
        <Empty title="No terminal is open" text="Every terminal shows here, the most urgent first.">
          <CommandButton id="agent.new" class="button" />
        </Empty>
      )}
      {error && <Notice tone="problem" text={`Screens and timelines are not up to date. ${error}`} />}
    </section>
  );
}

interface RowsProps {
  rows: Terminal[];
  summaries: Summaries;
  selectedId: string | undefined;
  isPointedAt: boolean;
}

function Rows({ rows, summaries, selectedId, isPointedAt }: RowsProps) {
  const hosts = useHosts();
  const list = useRef<HTMLDivElement>(null);
  const now = summaries.at;
  const timelineOf = (terminal: Terminal) => summaryOf(hosts, summaries, terminal)?.timeline ?? [];
  const length = windowFor(rows.map(timelineOf), now);
  const from = now - length;
  // Nobody knows what a host has done since its link was lost.
  const endOf = (terminal: Terminal) => Date.parse(hostOf(hosts, terminal).link.value?.downSince ?? "") || now;
  const stretchesOf = (terminal: Terminal) => stretches(timelineOf(terminal), from, Math.min(now, endOf(terminal)));
  return (
    <>
      <div class="summary-list">
        <div ref={list} id="summaries" class="signed" role="listbox" aria-label="Terminals">
          {rows.map((terminal) => (
            <SummaryRow
              key={terminal.id}
              terminal={terminal}
              host={hostOf(hosts, terminal)}
              summary={summaryOf(hosts, summaries, terminal)}
              now={now}
              selected={terminal.id === selectedId}
              holdsHeight={isPointedAt && !selectedId}
            >
              <TimelineBar stretches={stretchesOf(terminal)} from={from} now={now} />
            </SummaryRow>
          ))}
        </div>
        <OutOfSight list={list} />
      </div>
      <footer class="overview-footer dim">
        <span class="clip">Last {duration(length).label}, in all</span>
        <Totals sums={totalsOfRows(rows.map(stretchesOf))} />
      </footer>
    </>
  );
}
