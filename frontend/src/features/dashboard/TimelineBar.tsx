import { total } from "../../model/describe";
import type { Phase } from "../../model/types";
import { type Stretch, totals } from "./timeline";

const PHASES: Phase[] = ["working", "waiting", "idle"];
/** Anything shorter would read "0s". */
const SHORTEST_TOTAL_MS = 1000;

export function TimelineBar({ stretches, from, now }: { stretches: Stretch[]; from: number; now: number }) {
  const percent = (ms: number) => `${(ms / (now - from)) * 100}%`;
  return (
    <span class="timeline">
      <span class="timeline-bar">
        {stretches.map(({ phase, start, end }, index) => (
          <span key={index} data-phase={phase} style={{ right: percent(now - end), width: percent(end - start) }} />
        ))}
      </span>
      <Totals sums={totals(stretches)} />
    </span>
  );
}

export function Totals({ sums }: { sums: Record<Phase, number> }) {
  return (
    <span class="totals dim">
      {PHASES.filter((phase) => sums[phase] >= SHORTEST_TOTAL_MS).map((phase) => (
        <span key={phase}>
          <span data-phase={phase} /> {total(sums[phase])} {phase}
        </span>
      ))}
    </span>
  );
}
