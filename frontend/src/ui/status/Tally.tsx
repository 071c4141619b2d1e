import { type Mark, markOf, mostUrgent } from "../../model/mark";
import type { Tab } from "../../model/types";
import { useHost } from "../context";
import { Dot } from "./Dot";

/** A request counts as waiting whether or not it has been seen. */
const KINDS: Record<string, Mark[]> = {
  waiting: ["needs_input", "blocked"],
  failed: ["failed"],
  finished: ["finished"],
  working: ["working"],
};

/** How many of the tabs wait, have failed, have finished and work. */
export function Tally({ tabs }: { tabs: Tab[] }) {
  const host = useHost();
  if (!host.isLinked) return null;
  const marks = tabs.map((tab) => mostUrgent(host.terminalsOf(tab).map(markOf)));
  const counts = Object.entries(KINDS)
    .map(([word, kinds]) => ({ word, found: marks.filter((mark) => kinds.includes(mark)) }))
    .filter(({ found }) => found.length > 0);
  if (counts.length === 0) return null;
  const name = counts.map(({ word, found }) => `${found.length} ${word}`).join(", ");
  return (
    <span class="tally" role="img" aria-label={name} title={name}>
      {counts.map(({ word, found }) => (
        <span key={word}>
          <Dot mark={mostUrgent(found)} />
          {found.length}
        </span>
      ))}
    </span>
  );
}
