// Orders a picker's choices by how well they fit what was typed. The words may come in any order, and be unfinished.
import type { Choice } from "../../model/window/overlays";

/** People put these in or leave them out. */
const FILLERS = new Set("a an and as for from in into its my of on or the this to".split(" "));

/** Words that stand for each other in any command. Those of one command are in its alsoCalled. */
const SYNONYMS = [
  "tab terminal pane",
  "new add create make open start",
  "close remove delete kill",
  "go switch jump focus select show",
  "previous prev back",
  "workspace project repository repo",
  "host ssh remote server machine",
  "settings preferences options",
  "colour color",
  "colours colors",
].map((words) => words.split(" "));

/** What each way of matching a word costs. The choice with the lowest sum comes first. */
const COST = {
  /** For a phrase, as against the label. */
  phrase: 0.1,
  /** For each word of the label or phrase that was not typed. */
  untyped: 0.2,
  unfinished: 0.5,
  strayFiller: 0.6,
  /** For a word in the detail, or in another of its phrases. */
  elsewhere: 2,
  synonym: 3,
  insideWord: 5,
  initials: 6,
  unavailable: 100,
};
/** So that a long title does not lose to what matches worse. */
const MOST_UNTYPED = 4;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function costAmong(words: string[], typed: string): number {
  if (words.includes(typed)) return 0;
  const fits = (word: string) => word.startsWith(typed) || `${word}s` === typed;
  return words.some(fits) ? COST.unfinished : Number.POSITIVE_INFINITY;
}

function hasSynonym(words: string[], typed: string): boolean {
  return SYNONYMS.some((set) => set.includes(typed) && set.some((synonym) => words.includes(synonym)));
}

/** A choice, taken apart once for all that will be typed. */
class Candidate {
  /** The label, and then each phrase. */
  private readonly names: string[][];
  private readonly everyWord: string[];
  private readonly initials: string;
  readonly shownText: string;

  constructor(readonly choice: Choice) {
    const { label, detail = "", alsoCalled } = choice;
    this.names = [label, ...(alsoCalled?.split(",") ?? [])].map(wordsOf);
    this.everyWord = [...this.names.flat(), ...wordsOf(detail)];
    this.initials = label.toLowerCase().replace(/(\S)\S*\s*/gu, "$1");
    this.shownText = `${label} ${detail}`.toLowerCase();
  }

  cost(query: string[]): number {
    const { onRequest, unavailable } = this.choice;
    if (onRequest && !query.some((typed) => this.isNamedBy(typed))) return Number.POSITIVE_INFINITY;
    const best = Math.min(...this.names.map((name, at) => this.costAs(name, query) + (at > 0 ? COST.phrase : 0)));
    // Named in full, it stays ahead of what only resembles it, so that Enter does not run that instead.
    if (unavailable) return best + (best === 0 ? COST.phrase / 2 : COST.unavailable);
    return best;
  }

  private isNamedBy(typed: string): boolean {
    return this.names.some((name) => Number.isFinite(costAmong(name, typed)) || hasSynonym(name, typed));
  }

  private costAs(name: string[], query: string[]): number {
    const hasMeaning = query.some((typed) => !FILLERS.has(typed));
    const costOf = (typed: string) =>
      Math.min(
        costAmong(name, typed),
        costAmong(this.everyWord, typed) + COST.elsewhere,
        hasMeaning && FILLERS.has(typed) ? COST.strayFiller : this.costOfLikeness(name, typed),
      );
    const meant = name.filter((word) => !FILLERS.has(word));
    const untyped = meant.filter((word) => !query.some((typed) => Number.isFinite(costAmong([word], typed)))).length;
    // Those that match only by their detail keep their order.
    const left = untyped === meant.length ? MOST_UNTYPED : Math.min(untyped, MOST_UNTYPED);
    return query.reduce((sum, typed) => sum + costOf(typed), left * COST.untyped);
  }

  private costOfLikeness(name: string[], typed: string): number {
    if (hasSynonym(name, typed)) return COST.synonym;
    if (this.shownText.includes(typed)) return COST.insideWord;
    return this.initials.startsWith(typed) ? COST.initials : Number.POSITIVE_INFINITY;
  }
}

/** Gives a function that lists the choices which fit a text, best first, and otherwise in their own order. */
export function ranker<Value>(choices: Choice<Value>[]): (text: string) => Choice<Value>[] {
  const candidates = choices.map((choice) => new Candidate(choice));
  const isListed = ({ onRequest, unavailable }: Choice) => !onRequest && !unavailable;
  return (text) => {
    const query = wordsOf(text);
    if (query.length === 0) {
      return choices.filter((choice, at) => isListed(choice) && candidates[at]?.shownText.includes(text.trim()));
    }
    const found = choices
      .map((choice, at) => ({ choice, cost: candidates[at]?.cost(query) ?? Number.POSITIVE_INFINITY }))
      .filter(({ cost }) => Number.isFinite(cost))
      .sort((a, b) => a.cost - b.cost)
      .map(({ choice }) => choice);
    // "New terminal" is in the menu of every workspace. Those are of use once the text names one, and rules the command out.
    const listed = new Set(found.filter(isListed).map(({ label }) => label));
    return found.filter(({ onRequest, label }) => !(onRequest && listed.has(label)));
  };
}
