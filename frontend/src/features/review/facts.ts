import { asSentence, count } from "../../model/describe";
import type { DiffFile } from "../../model/types";
import { visibleName } from "./visible";

const EXECUTABLE = "100755";
const MODE_NAMES: Record<string, string> = { "120000": "a symbolic link", "160000": "a submodule" };
const SHORT_COMMIT = 10;

/** What has happened to a file besides its lines, in sentences. */
export function factsOf(file: DiffFile): string[] {
  const renamed = file.oldPath && `Renamed from ${visibleName(file.oldPath)}.`;
  return [renamed, describeMode(file), describeKind(file)].filter((fact): fact is string => Boolean(fact));
}

/** What stands in the place of a file's lines, when it has none to show. */
export function withoutLines(file: DiffFile): string {
  const facts = factsOf(file);
  if (file.large) facts.push(`A large change, of ${count(file.added + file.removed, "line")}. Press Enter to show it.`);
  return facts.join(" ") || `An empty file was ${file.change}.`;
}

export function hasLines({ kind, added, removed }: DiffFile): boolean {
  return (kind === "text" || kind === "symlink") && added + removed > 0;
}

function describeMode({ oldMode, newMode }: DiffFile): string | undefined {
  if (oldMode === newMode || !newMode) return undefined;
  if (!oldMode) return newMode === EXECUTABLE ? "Executable." : undefined;
  const [before, after] = [MODE_NAMES[oldMode], MODE_NAMES[newMode]];
  if (before || after) return `Was ${before ?? "a file"}, and is now ${after ?? "a file"}.`;
  return `${newMode === EXECUTABLE ? "Now" : "No longer"} executable (${oldMode} → ${newMode}).`;
}

function describeKind({ kind, change, oldId, newId, reason = "" }: DiffFile): string | undefined {
  const isSame = oldId === newId;
  switch (kind) {
    case "text":
      return undefined;
    case "symlink":
      return "A symbolic link. Its text is where it points.";
    case "skipped":
      return `Not compared. ${asSentence(reason)}`;
    case "binary":
      return isSame ? "A binary file." : `A binary file was ${change === "renamed" ? "modified" : change}.`;
    case "submodule": {
      const [from, to] = [oldId?.slice(0, SHORT_COMMIT), newId?.slice(0, SHORT_COMMIT)];
      if (isSame) return "A submodule.";
      return from && to ? `A submodule moved from commit ${from} to ${to}.` : `A submodule at commit ${from || to}.`;
    }
  }
}
