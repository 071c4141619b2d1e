import { useSignal } from "@preact/signals";
import { Check } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { keepKeyboard } from "../../ui/IconButton";
import { LineCounts } from "../../ui/status/LineCounts";
import { FileName } from "./FileName";
import type { Reader } from "./viewer/reader";

const ROW_HEIGHT = 24;
const SPARE_ROWS = 8;
const LETTERS = { added: "A", deleted: "D", modified: "M", renamed: "R" };

/** Draws only the rows that are in sight, since a diff can have thousands. */
export function FileList({ reader }: { reader: Reader }) {
  const list = useRef<HTMLElement>(null);
  const topRow = useSignal(0);
  const entries = reader.files.entries.value;
  const current = reader.files.get(reader.cursor.fileId.value)?.index ?? 0;
  useLayoutEffect(() => {
    const element = list.current;
    if (!element || (current === 0 && topRow.peek() === 0)) return;
    const top = current * ROW_HEIGHT;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + ROW_HEIGHT - element.clientHeight));
  }, [current, topRow]);

  // Above the diff, the list pushes it down as it grows. The diff scrolls by as much, and its lines stay where they are.
  const topOfDiff = () => list.current?.nextElementSibling?.getBoundingClientRect().top;
  const topBefore = useMemo(topOfDiff, [entries.length]);
  useLayoutEffect(() => {
    const shift = (topOfDiff() ?? 0) - (topBefore ?? 0);
    if (topBefore !== undefined && shift && reader.screen.view.getScrollTop() > 0) reader.screen.scrollBy(shift);
  }, [entries.length]);

  const first = Math.max(0, Math.min(topRow.value, entries.length) - SPARE_ROWS);
  const drawn = entries.slice(first, topRow.value + Math.ceil(screen.height / ROW_HEIGHT));
  return (
    <nav
      ref={list}
      class="review-files"
      aria-label="Changed files"
      onScroll={({ currentTarget }) => (topRow.value = Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <ul style={{ height: entries.length * ROW_HEIGHT }}>
        {drawn.map(({ id, index, file, viewed }) => (
          <li key={id} style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}>
            <button
              type="button"
              tabIndex={index === current ? 0 : -1}
              aria-current={index === current}
              data-viewed={viewed}
              onMouseDown={keepKeyboard}
              onClick={() => reader.cursor.goTo({ id }, "start")}
            >
              <span class="review-change" data-change={file.change} title={viewed ? "viewed" : file.change}>
                {viewed ? <Check size={12} aria-label="viewed" /> : LETTERS[file.change]}
              </span>
              <FileName path={file.path} />
              {file.kind !== "text" && <span class="review-kind dim">{file.kind}</span>}
              {file.kind === "text" && <LineCounts added={file.added} removed={file.removed} />}
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}
