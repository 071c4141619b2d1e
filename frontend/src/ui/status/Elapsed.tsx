import { useEffect, useState } from "preact/hooks";
import { duration } from "../../model/describe";
import { markOf } from "../../model/mark";
import type { Terminal } from "../../model/types";
import { useHosts, useWindow } from "../context";

/** All clocks tick together, on the second, so that ten of them cost one paint and not ten. */
const BEAT_MS = 1000;

interface Props {
  terminal: Terminal;
  /** The clock of a page that has its own. */
  now?: number;
}

/** The time in the present state. It wakes only when its label changes, and a resting shell has none, nor has a host that is down. */
export function Elapsed({ terminal, now }: Props) {
  const [, setTick] = useState(0);
  const shown = useHosts().isCurrent(terminal) && (terminal.agent !== "" || markOf(terminal) !== "idle");
  const drawnAt = now ?? Date.now();
  const { label, holdsFor } = duration(drawnAt - Date.parse(terminal.stateSince));
  const ticks = useWindow().visible.value && shown && !now;
  useEffect(() => {
    if (!ticks) return;
    const due = Math.ceil((drawnAt + holdsFor) / BEAT_MS) * BEAT_MS;
    const timer = setTimeout(() => setTick(Date.now()), due - Date.now());
    return () => clearTimeout(timer);
  });
  return shown ? <span class="elapsed">{label}</span> : null;
}
