import { type ReadonlySignal, useComputed, useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { asSentence } from "../../model/describe";
import type { Turn } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { useHost, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { showChanges, terminalOf } from "./actions";
import { NoTurns } from "./NoTurns";
import { TurnRow } from "./TurnRow";
import { TurnText } from "./TurnText";
import { idOf, Search } from "./turns";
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

/** Searches again when the text changes, a turn ends, turns are deleted or the daemon comes back. */
function useSearch(text: string): Search {
  const host = useHost();
  const search = useMemo(() => new Search(host.client), [host]);
  const endings = useComputed(() => [...host.terminals.value.values()].map((each) => each.outcome + each.turn).join());
  const { saveHistory, saveScrollback, historyDays, historyMegabytes } = host.settings;
  const deletions = [host.historyClearings.value, saveHistory, saveScrollback, historyDays, historyMegabytes].join();
  useLayoutEffect(() => {
    void search.run(text);
    return () => search.stop();
  }, [search, text, endings.value, host.isConnected, deletions]);
  return search;
}

/** The keyboard stays in the search box: arrows choose a turn, and Enter opens it. */
export function Results({ query, field }: Props) {
  const host = useHost();
  const win = useWindow();
  const search = useSearch(query.value);
  const chosenId = useSignal("");
  // An Enter that came before the matches for its text did.
  const earlyEnter = useRef<{ text: string; shiftKey: boolean } | undefined>(undefined);
  const scroller = useRef<HTMLElement>(null);
  const resumeButton = useRef<HTMLButtonElement>(null);
  const { text = "", turns = [] } = search.found.value ?? {};
  const chosenAmong = (list: Turn[]) => list.find((turn) => idOf(turn) === chosenId.value) ?? list[0];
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

  const choose = (turn: Turn) => {
    earlyEnter.current = undefined;
    chosenId.value = idOf(turn);
    win.focus.request({ kind: "page" });
  };
  // Resuming starts a program, so it takes a second Enter, on its own button.
  const open = (turn: Turn) => {
    const terminal = terminalOf(host, turn);
    win.focus.request(undefined);
    if (terminal) win.selection.open(terminal.id);
    else resumeButton.current?.focus();
  };

  const enter = (turn: Turn, { shiftKey }: { shiftKey: boolean }) => (shiftKey ? showChanges(win, turn) : open(turn));
  useLayoutEffect(() => {
    const early = earlyEnter.current;
    if (!early || early.text !== search.found.peek()?.text || chosen !== turns[0]) return;
    earlyEnter.current = undefined;
    if (chosen && early.text === query.peek()) enter(chosen, early);
  });

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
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
      if (index > found.turns.length - NEAR_END_ROWS) void search.more();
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

  const failure = search.failure.value;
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
        <button type="button" class="button" onClick={() => search.run(query.value)}>
          Try again
        </button>
      </Empty>
    );
  }
  if (!search.found.value) return null;
  if (!chosen) return <NoTurns query={text} />;
  return (
    <div class="history-body">
      <div
        id="turns"
        role="listbox"
        aria-label="Turns"
        tabIndex={-1}
        onScroll={({ currentTarget: list }) =>
          list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX && search.more()
        }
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
      <TurnText key={idOf(chosen)} turn={chosen} query={text} scroller={scroller} resumeButton={resumeButton} />
    </div>
  );
}
