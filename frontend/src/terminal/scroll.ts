import type { IBuffer, Terminal } from "@xterm/xterm";

/** A repaint follows its erase at once. After this long, the history is simply gone. */
const REPAINT_MS = 1000;
/** Enough lines to tell one place in a conversation from another. */
const ANCHOR_LINES = 4;
const ERASE_SCROLLBACK = 3;

interface Anchor {
  line: number;
  text: string;
  deadline: ReturnType<typeof setTimeout>;
}

function textAt(buffer: IBuffer, line: number): string {
  return Array.from({ length: ANCHOR_LINES }, (_, row) => buffer.getLine(line + row)?.translateToString(true)).join(
    "\n",
  );
}

/** Looks upward from the old place: the erase can only have taken lines away above it. */
function findAnchor(buffer: IBuffer, { line, text }: Anchor): number | undefined {
  for (let at = Math.min(line, buffer.baseY - 1); at >= 0; at--) if (textAt(buffer, at) === text) return at;
  return undefined;
}

/**
 * Some agents repaint by erasing the scrollback and printing the conversation again, which throws a reader
 * who has scrolled up to the very top. This puts them back at the text that they were reading.
 */
export function keepScrollPosition(xterm: Terminal): void {
  let anchor: Anchor | undefined;
  const settle = (line: number) => {
    clearTimeout(anchor?.deadline);
    anchor = undefined;
    xterm.scrollToLine(line);
  };

  xterm.parser.registerCsiHandler({ final: "J" }, ([what]) => {
    const buffer = xterm.buffer.active;
    if (what === ERASE_SCROLLBACK && !anchor && buffer.viewportY < buffer.baseY) {
      const line = buffer.viewportY;
      anchor = { line, text: textAt(buffer, line), deadline: setTimeout(() => settle(line), REPAINT_MS) };
    }
    return false;
  });
  xterm.onWriteParsed(() => {
    const line = anchor && findAnchor(xterm.buffer.active, anchor);
    if (line !== undefined) settle(line);
  });
  xterm.onKey(() => anchor && settle(xterm.buffer.active.baseY));
}
