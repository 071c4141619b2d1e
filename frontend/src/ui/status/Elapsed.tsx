import { useEffect, useState } from "preact/hooks";
import { duration } from "../../model/describe";
import { markOf } from "../../model/mark";
import type { Terminal } from "../../model/types";
import { useHosts } from "../context";

interface Props {
  terminal: Terminal;
  /** The clock of a page that has its own. */
  now?: number;
}

/** The time in the present state. It wakes only when its label changes, and a resting shell has none, nor has a host that is down. */
export function Elapsed({ terminal, now }: Props) {
  const [, setTick] = useState(0);
  const shown = useHosts().isCurrent(terminal) && (terminal.agent !== "" || markOf(terminal) !== "idle");
  const { label, holdsFor } = duration((now ?? Date.now()) - Date.parse(terminal.stateSince));
  useEffect(() => {
    if (!shown || now) return;
    const timer = setTimeout(() => setTick(Date.now()), holdsFor);
    return () => clearTimeout(timer);
  });
  return shown ? <span class="elapsed">{label}</span> : null;
}
