import { useLayoutEffect, useState } from "preact/hooks";
import type { Terminal } from "../../model/types";

const MINUTE = 60_000;

/** Draws again as each minute begins while a terminal has a usage limit, whose words change at midnight and at the reset. */
export function useLimitClock(terminals: Terminal[]): void {
  const [, setTick] = useState(0);
  const isLimited = terminals.some(({ limitedUntil }) => limitedUntil);
  // The timer is set with the drawing, since a minute that began before a later effect would go unnoticed.
  useLayoutEffect(() => {
    if (!isLimited) return;
    const timer = setTimeout(() => setTick(Date.now()), MINUTE - (Date.now() % MINUTE));
    return () => clearTimeout(timer);
  });
}
