import { MinViewCols } from "../../model/types";
import { CELL } from "../../model/window/paneRoom";

const SCROLL_BAR_WIDTH = 14;

/** The chosen font size, or a smaller one where that would not leave room for one row of the narrowest terminal. */
export function fontSizeFor(room: HTMLElement, { fontSize = 0, lineHeight = 1 }): number {
  const { clientWidth, clientHeight } = room;
  if (clientWidth === 0 || clientHeight === 0) return fontSize;
  const byWidth = Math.floor((clientWidth - SCROLL_BAR_WIDTH) / MinViewCols) / CELL.width;
  const byHeight = clientHeight / (CELL.height * lineHeight);
  const largest = Math.max(1, Math.floor(Math.min(byWidth, byHeight)));
  return Math.min(fontSize, largest);
}
