import { describeActivity } from "../../model/describe";
import type { Glance, Terminal } from "../../model/types";

const LAST_LINES = 3;

/** What a row shows beside its title. The screen stands in only where the program has not said what it asks or replied. */
export function previewOf(terminal: Terminal, summary: Glance | undefined): { words: string; screen: string } {
  const line = describeActivity(terminal);
  const isPlain = line === (terminal.brief ?? terminal.detail);
  if (summary?.words && summary.detail === terminal.detail) {
    return { words: isPlain ? summary.words : `${line}\n${summary.words}`, screen: "" };
  }
  const lines = summary?.lastLines ?? [];
  return { words: line, screen: (terminal.state === "blocked" ? lines : lines.slice(-LAST_LINES)).join("\n") };
}
