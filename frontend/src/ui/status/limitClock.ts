import { useEffect, useState } from "preact/hooks";
import type { Terminal } from "../../model/types";

const MINUTE = 60_000;

/** Draws again as each minute begins while a terminal has a usage limit, whose words change at midnight and at the reset. */
export function useLimitClock(terminals: Terminal[]): void {
  const [, setTick] = useState(0);
  const isLimited = terminals.some(({ limitedUntil }) => limitedUntil);
  useEffect(() => {
    if (!isLimited) return;
    const timer = setTimeout(() => setTick(Date.now()), MINUTE - (Date.now() % MINUTE));
    return () => clearTimeout(timer);
  });
}
