import { CaseSensitive, ChevronDown, ChevronUp, Regex, X } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useFocusRequest } from "../../ui/focus";
import { IconButton } from "../../ui/IconButton";
import type { Find } from "./find";
import type { ViewHandle } from "./handle";
import type { Stretch } from "./search/highlights";
import type { Query } from "./search/matches";
import { type Outcome, Search } from "./search/search";

const WORDS = {
  none: "",
  searching: "Searching…",
  bad: "Bad pattern",
  slow: "Pattern too slow",
  broken: "Find failed",
};

function describe(outcome: Outcome, view: ViewHandle): string {
  const isWhole = view.history.isWhole.value;
  const isEmpty = outcome.kind === "searching" || (outcome.kind === "found" && outcome.count === 0);
  if (isEmpty && !isWhole) return "Loading history…";
  if (outcome.kind !== "found") return WORDS[outcome.kind];
  // A full-screen program, as most agents are, keeps to itself the text that has scrolled away.
  if (isEmpty) return view.xterm.buffer.active.type === "alternate" ? "None on this screen" : "No matches";
  return `${outcome.number.toLocaleString("en")} of ${outcome.count.toLocaleString("en")}${isWhole ? "" : " so far"}`;
}

/** Whether the bar lies over the start of a match. */
function covers(bar: HTMLElement, { xterm, element }: ViewHandle, match: Stretch | undefined): boolean {
  const screen = element.querySelector(".xterm-screen")?.getBoundingClientRect();
  if (!screen || !match) return false;
  const { left, bottom } = bar.getBoundingClientRect();
  const matchRight = screen.left + (match.end * screen.width) / xterm.cols;
  const matchTop = screen.top + (match.y * screen.height) / xterm.rows;
  return matchRight > left && matchTop < bottom;
}

/** Finds from the bottom up, since the latest output is what one looks for. */
export function FindBar({ view, find }: { view: ViewHandle; find: Find }) {
  const { id } = view;
  const bar = useRef<HTMLElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const search = useMemo(() => new Search(view), [view]);
  const query = find.queryIn(id);
  const [match] = search.inSight.value;

  useFocusRequest({ kind: "find", id }, () => {
    input.current?.focus();
    input.current?.select();
  });
  useLayoutEffect(() => {
    search.find(find.queryIn(id), false);
    return () => search.dispose();
  }, [search, find, id]);
  // Where no scrolling can bring the match out from under it, as in the first rows, the bar goes to the bottom.
  useLayoutEffect(() => {
    if (!bar.current) return;
    bar.current.classList.remove("low");
    bar.current.classList.toggle("low", covers(bar.current, view, match));
  });

  const change = (patch: Partial<Query>) => search.find(find.change(id, patch), true);
  const onEnter = ({ key, shiftKey, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && !isComposing) search.step(shiftKey ? 1 : -1);
  };

  return (
    <search
      class="find-bar"
      ref={bar}
      onKeyDown={({ key, isComposing }) => key === "Escape" && !isComposing && find.close(id)}
    >
      <input
        ref={input}
        aria-label="Find"
        placeholder="Find"
        spellcheck={false}
        value={query.text}
        onInput={({ currentTarget }) => change({ text: currentTarget.value })}
        onKeyDown={onEnter}
      />
      <output class="dim">{describe(search.outcome.value, view)}</output>
      <span class="find-tools">
        <IconButton
          icon={CaseSensitive}
          name="Match case"
          pressed={query.matchesCase}
          onClick={() => change({ matchesCase: !query.matchesCase })}
        />
        <IconButton
          icon={Regex}
          name="Regular expression"
          pressed={query.isRegex}
          onClick={() => change({ isRegex: !query.isRegex })}
        />
        <IconButton icon={ChevronUp} name="Earlier match" onClick={() => search.step(-1)} />
        <IconButton icon={ChevronDown} name="Later match" onClick={() => search.step(1)} />
        <IconButton icon={X} name="Close find" onClick={() => find.close(id)} />
      </span>
    </search>
  );
}
