import { useSignal } from "@preact/signals";
import type { ISearchOptions, ISearchResultChangeEvent } from "@xterm/addon-search";
import { CaseSensitive, ChevronDown, ChevronUp, Regex, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { useFocusRequest } from "../../ui/focus";
import { IconButton } from "../../ui/IconButton";
import { cssColour } from "../../ui/theme/apply";
import type { TerminalView } from "./view";

function decorations(): ISearchOptions["decorations"] {
  const [match, active] = [cssColour("--match"), cssColour("--waiting")];
  return {
    matchBackground: match,
    matchOverviewRuler: match,
    activeMatchBackground: match,
    activeMatchBorder: active,
    activeMatchColorOverviewRuler: active,
  };
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return "No matches";
  return resultIndex < 0 ? `${resultCount}+ matches` : `${resultIndex + 1} of ${resultCount}`;
}

/** Finds from the bottom up, since the latest output is what one looks for. */
export function FindBar({ view: { search, xterm }, close }: { view: TerminalView; close(): void }) {
  const input = useRef<HTMLInputElement>(null);
  const caseSensitive = useSignal(false);
  const regex = useSignal(false);
  const result = useSignal("");

  useFocusRequest({ kind: "find" }, () => {
    input.current?.focus();
    input.current?.select();
  });
  useEffect(() => {
    const results = search.onDidChangeResults((event) => (result.value = describe(event)));
    return () => {
      results.dispose();
      search.clearDecorations();
    };
  }, [search, result]);

  const find = (way: "findPrevious" | "findNext") => {
    const term = input.current?.value ?? "";
    try {
      search[way](term, { caseSensitive: caseSensitive.value, regex: regex.value, decorations: decorations() });
      if (!term) result.value = "";
    } catch {
      result.value = "Bad pattern";
    }
  };
  const findAfresh = () => {
    search.clearDecorations();
    xterm.clearSelection();
    find("findPrevious");
  };
  const toggle = (option: typeof regex) => {
    option.value = !option.value;
    findAfresh();
  };

  return (
    <search class="find-bar" onKeyDown={({ key }) => key === "Escape" && close()}>
      <input
        ref={input}
        aria-label="Find"
        placeholder="Find"
        spellcheck={false}
        onInput={findAfresh}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && find(shiftKey ? "findNext" : "findPrevious")}
      />
      <output class="dim">{result.value}</output>
      <IconButton
        icon={CaseSensitive}
        name="Match case"
        pressed={caseSensitive.value}
        onClick={() => toggle(caseSensitive)}
      />
      <IconButton icon={Regex} name="Regular expression" pressed={regex.value} onClick={() => toggle(regex)} />
      <IconButton icon={ChevronUp} name="Earlier match" onClick={() => find("findPrevious")} />
      <IconButton icon={ChevronDown} name="Later match" onClick={() => find("findNext")} />
      <IconButton icon={X} name="Close find" onClick={close} />
    </search>
  );
}
