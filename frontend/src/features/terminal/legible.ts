import { MinViewCols } from "../../model/types";
import { CELL } from "../../model/window/paneRoom";

const SCROLL_BAR_WIDTH = 14;
/** Only the last row is worth smaller text than this, or else each notice in a low pane would change the font. */
const USUAL_FONT_SIZE = 13;

/** The chosen font size, or a smaller one where that would not leave room for so many rows of the narrowest terminal. */
export function fontSizeFor(room: HTMLElement, { fontSize = 0, lineHeight = 1 }, rows: number): number {
  const { clientWidth, clientHeight } = room;
  if (clientWidth === 0 || clientHeight === 0) return fontSize;
  const byWidth = Math.floor((clientWidth - SCROLL_BAR_WIDTH) / MinViewCols) / CELL.width;
  const byOneRow = clientHeight / (CELL.height * lineHeight);
  const byRows = Math.max(Math.floor(clientHeight / rows) / (CELL.height * lineHeight), USUAL_FONT_SIZE);
  const largest = Math.max(1, Math.floor(Math.min(byWidth, byOneRow, byRows)));
  return Math.min(fontSize, largest);
}
