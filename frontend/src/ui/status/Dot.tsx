import { useLayoutEffect, useRef } from "preact/hooks";
import { MARK_NAMES, type Mark, markOf } from "../../model/mark";
import type { Terminal } from "../../model/types";
import { useHosts } from "../context";
import { hurryPaint } from "../paint";

const DIAMOND = "M7 1.6 12.4 7 7 12.4 1.6 7Z";

/** A path length of three to a side puts a guess's dashes on the corners, which keeps its shape. */
const SHAPES: Record<Mark, preact.JSX.Element> = {
  needs_input: <path d={DIAMOND} pathLength="12" />,
  blocked: <path d={DIAMOND} pathLength="12" class="hollow" />,
  failed: <path d="M7 2.4 12 11.4H2Z" pathLength="9" />,
  finished: <circle cx="7" cy="7" r="4.5" pathLength="18" />,
  working: (
    <>
      <circle cx="7" cy="7" r="5.2" pathLength="18" class="hollow" />
      <circle cx="7" cy="7" r="2.2" class="point" />
    </>
  ),
  idle: <circle cx="7" cy="7" r="2.6" class="point" />,
};

interface Props {
  mark: Mark;
  guess?: boolean;
  /** Its host is out of reach, so this is only the last that was heard. */
  stale?: boolean;
}

export function Dot({ mark, guess = false, stale = false }: Props) {
  const known = guess ? `${MARK_NAMES[mark]} (a guess)` : MARK_NAMES[mark];
  const name = stale ? `Not connected. Last seen: ${known}` : known;
  return (
    <span
      class="dot"
      role="img"
      aria-label={name}
      title={name}
      data-mark={mark}
      data-guess={guess}
      data-stale={stale || undefined}
    >
      <svg viewBox="0 0 14 14" aria-hidden="true">
        {SHAPES[mark]}
      </svg>
    </span>
  );
}

export function TerminalDot({ terminal }: { terminal: Terminal }) {
  const mark = markOf(terminal);
  const drawn = useRef(mark);
  useLayoutEffect(() => {
    if (mark !== drawn.current) hurryPaint();
    drawn.current = mark;
  }, [mark]);
  const stale = !useHosts().isCurrent(terminal);
  return <Dot mark={mark} stale={stale} guess={terminal.source === "guess" && mark !== "idle"} />;
}
