import { count } from "../../model/describe";
import { MaxInput } from "../../model/types";
import type { Overlays } from "../../model/window/overlays";
import type { ViewHandle } from "./handle";
import { withoutControls } from "./text";

/** The two marks around a bracketed paste count toward the limit. */
const BRACKET_BYTES = 12;
const PREVIEW_CHARS = 200;
const PREVIEW_LINES = 1000;

function preview(lines: string[]): string[] {
  const shown = lines.slice(0, PREVIEW_LINES).map((line) => line.slice(0, PREVIEW_CHARS));
  return lines.length > shown.length ? [...shown, `and ${lines.length - shown.length} more`] : shown;
}

export async function paste(overlays: Overlays, { xterm }: ViewHandle, raw: string): Promise<void> {
  const text = withoutControls(raw);
  if (!text) return;
  if (new Blob([text]).size + BRACKET_BYTES > MaxInput) {
    throw new Error(`Nothing was pasted: the limit is ${MaxInput >> 20} MiB.`);
  }
  if (!xterm.modes.bracketedPasteMode && /[\r\n]/.test(text)) {
    const lines = text.trimEnd().split(/\r\n?|\n/);
    const agreed = await overlays.confirm({
      title: `Paste ${count(lines.length, "line")}?`,
      body: "This program takes pasted text as typing, so each line runs at once.",
      sections: [{ items: preview(lines) }],
      action: "Paste",
    });
    if (!agreed) return;
  }
  xterm.paste(text);
}
