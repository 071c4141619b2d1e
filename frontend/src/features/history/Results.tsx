import { effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { asSentence } from "../../model/describe";
import type { Host } from "../../model/host/host";
import { CommandButton } from "../../ui/CommandButton";
import { useHosts, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { OnHost } from "../../ui/OnHost";
import { showChanges, terminalOf } from "./actions";
import { Missing } from "./Missing";
import { NoTurns } from "./NoTurns";
import { TurnRow } from "./TurnRow";
import { TurnText } from "./TurnText";
import { type HostTurn, idOf, Search } from "./turns";
import "./history.css";

/** More turns are fetched when the selection, or the scrolled list, is this near the end. */
const NEAR_END_ROWS = 10;
const NEAR_END_PX = 600;
/** A page of text overlaps the one before it a little. */
const PAGE_SHARE = 0.85;
const ROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const PAGE_STEPS: Record<string, number> = { PageDown: 1, PageUp: -1 };

interface Props {
  query: ReadonlySignal<string>;
  field: RefObject<HTMLInputElement>;
}

/** Changes when one of a host's turns ends, turns are deleted or its daemon comes back. */
function stampOf(host: Host): string {
  const endings = [...host.terminals.value.values()].map((each) => each.outcome + each.turn);
  const { saveHistory, saveScrollback, historyDays, historyMegabytes } = host.settings;
  const deletions = [host.historyClearings.value, saveHistory, saveScrollback, historyDays, historyMegabytes];
  return [endings, deletions, host.isConnected].join();
}

function useSearch(query: ReadonlySignal<string>): Search {
  const hosts = useHosts();
  const search = useMemo(() => new Search(), []);
  useLayoutEffect(() => {
    const stop = effect(() => {
      const searched = hosts.all.value.filter((host) => !host.name || host.isConnected);
      search.run(query.value, new Map(searched.map((host) => [host, stampOf(host)])));
    });
    return () => {
      stop();
      search.stop();
    };
  }, [hosts, search, query]);
  return search;
}

/** The keyboard stays in the search box: arrows choose a turn, and Enter opens it. */
export function Results({ query, field }: Props) {
  const hosts = useHosts();
  const win = useWindow();
  const search = useSearch(query);
  const chosenId = useSignal("");
  // An Enter that came before the matches for its text did.
  const earlyEnter = useRef<{ text: string; shiftKey: boolean } | undefined>(undefined);
  const scroller = useRef<HTMLElement>(null);
  const resumeButton = useRef<HTMLButtonElement>(null);
  const { text = "", turns = [], complete = 0, failures = [] } = search.found.value ?? {};
  const chosenAmong = (list: HostTurn[]) => list.find((turn) => idOf(turn) === chosenId.value) ?? list[0];
  const chosen = chosenAmong(turns);

  // A new search starts at its newest match. After that, a turn that ends must not take the place of the one being read.
  const hasTurns = turns.length > 0;
  useLayoutEffect(() => {
    chosenId.value = turns[0] ? idOf(turns[0]) : "";
  }, [text, hasTurns]);

  // The panel would show one turn's changes beside another's text.
  useLayoutEffect(() => {
    if (win.review.subject.peek()) win.review.close();
  }, [win, chosen && idOf(chosen)]);

  const choose = (turn: HostTurn) => {
    earlyEnter.current = undefined;
    chosenId.value = idOf(turn);
    win.focus.request({ kind: "page" });
  };
  // Resuming starts a program, so it takes a second Enter, on its own button.
  const open = (turn: HostTurn) => {
    const terminal = terminalOf(turn);
    win.focus.request(undefined);
    if (terminal) win.selection.open(terminal.id);
    else resumeButton.current?.focus();
  };

  const enter = (turn: HostTurn, { shiftKey }: { shiftKey: boolean }) =>
    shiftKey ? showChanges(win, turn) : open(turn);
  useLayoutEffect(() => {
    const early = earlyEnter.current;
    if (!early || early.text !== search.found.peek()?.text || chosen !== turns[0]) return;
    earlyEnter.current = undefined;
    if (chosen && early.text === query.peek()) enter(chosen, early);
  });

  const onKeyDown = (event: KeyboardEvent) => {
    const found = search.found.peek();
    const current = chosenAmong(found?.turns ?? []);
    const isEarly = event.key === "Enter" && found?.text !== query.peek();
    earlyEnter.current = isEarly ? { text: query.peek(), shiftKey: event.shiftKey } : undefined;
    if (!found || !current) return;
    const rows = ROW_STEPS[event.key];
    const pages = PAGE_STEPS[event.key];
    if (rows) {
      const index = found.turns.indexOf(current) + rows;
      choose(found.turns[index] ?? current);
      if (index > found.complete - NEAR_END_ROWS) void search.more();
    } else if (pages) {
      scroller.current?.scrollBy(0, pages * PAGE_SHARE * scroller.current.clientHeight);
    } else if (event.key !== "Enter") {
      return;
    } else if (!isEarly) {
      enter(current, event);
    }
    event.preventDefault();
  };
  useLayoutEffect(() => {
    const input = field.current;
    input?.setAttribute("aria-activedescendant", chosen ? idOf(chosen) : "");
    input?.addEventListener("keydown", onKeyDown);
    return () => input?.removeEventListener("keydown", onKeyDown);
  });

  // With hosts, a failure stands beside what the others found.
  const failure = hosts.remote.value.length === 0 ? failures[0] : undefined;
  if (failure?.isOutdated) {
    return (
      <Empty title="The daemon is too old to keep a history" text="Restart it, and turns are kept from then on.">
        <CommandButton id="app.restartDaemon" class="button" />
      </Empty>
    );
  }
  if (failure) {
    return (
      <Empty title="The history cannot be searched" text={asSentence(failure.message)}>
        <button type="button" class="button" onClick={() => search.retry()}>
          Try again
        </button>
      </Empty>
    );
  }
  if (!search.found.value) return null;
  if (!chosen)
    return (
      <>
        <NoTurns query={text} />
        <Missing search={search} />
      </>
    );
  const loadNearEnd = (list: HTMLElement) => {
    const end = list.children[complete - 1]?.getBoundingClientRect().bottom ?? 0;
    if (end - list.getBoundingClientRect().bottom < NEAR_END_PX) void search.more();
  };
  return (
    <>
      <div class="history-body">
        <div
          id="turns"
          role="listbox"
          aria-label="Turns"
          tabIndex={-1}
          onScroll={({ currentTarget }) => loadNearEnd(currentTarget)}
        >
          {turns.map((turn) => (
            <TurnRow
              key={idOf(turn)}
              turn={turn}
              query={text}
              selected={turn === chosen}
              onChoose={() => choose(turn)}
              onOpen={() => open(turn)}
            />
          ))}
        </div>
        <OnHost key={idOf(chosen)} host={chosen.host}>
          <TurnText turn={chosen} query={text} scroller={scroller} resumeButton={resumeButton} />
        </OnHost>
      </div>
      <Missing search={search} />
    </>
  );
}
