import { type FileContents, type FileDiffMetadata, getFiletypeFromFileName, processFile } from "@pierre/diffs";
import type { DiffFile, FileVersions } from "../../../model/types";
import { factsOf } from "../facts";
import { CR_MARK, visibleText } from "../visible";
import { supportedLanguage } from "./languages";

/** What the diff library draws for one file. */
export interface Content {
  diff: FileDiffMetadata;
  /** Sentences to show above the lines. */
  facts: string[];
  /** The one line is a remark of Heed's, and not the file's. */
  isRemark: boolean;
  /** Prepares a whole version of the file as its patch was prepared. */
  prepare(text: string): string;
}

/** The library would parse a name out of git's header, and the daemon has given it already. */
const HEADER = "diff --git a/file b/file\n";
const LINE_ENDING_IN_LF = /^[-+ ](?:[^\n]*[^\r\n])?\n(?!\\)/m;
const TYPES = { added: "new", deleted: "deleted", modified: "change", renamed: "change" } as const;

/** How many unchanged lines a patch has after a change, if the file goes on. */
const PATCH_CONTEXT = 3;

let serial = 0;

function parse(hunks: string, versions?: { oldFile: FileContents; newFile: FileContents }): FileDiffMetadata {
  // Matching similar lines would change their order from git's.
  const options = { isGitDiff: true, disableLineMatching: true, cacheKey: String(++serial) };
  const diff = processFile(HEADER + hunks, { ...options, ...versions });
  if (!diff) throw new Error("The patch cannot be read.");
  return diff;
}

/** A line of text in the place of a file's lines. */
export function remark(text: string): Content {
  // A new file has one column, also side by side.
  const diff: FileDiffMetadata = { ...parse(`@@ -1 +1 @@\n ${visibleText(text)}\n`), type: "new", lang: "text" };
  return { diff, facts: [], isRemark: true, prepare: visibleText };
}

/** With the whole versions, any line can be shown without asking again. */
export function contentOf(file: DiffFile, patch: string, whole?: FileVersions): Content {
  const hunks = hunksOf(file, patch);
  const facts = factsOf(file);
  const hasCRLF = hunks.includes("\r\n");
  const isMixed = hasCRLF && LINE_ENDING_IN_LF.test(hunks);
  if (hasCRLF) facts.push(isMixed ? `Line ends differ. ${CR_MARK} marks those that are CRLF.` : "Lines end in CRLF.");
  // A mark on every line would tell nothing.
  const prepare = hasCRLF && !isMixed ? (text: string) => visibleText(text.replaceAll("\r\n", "\n")) : visibleText;

  const diff = parse(prepare(hunks), whole && versionsOf(whole, prepare));
  diff.name = file.path;
  diff.type = TYPES[file.change];
  diff.lang = file.kind === "text" ? supportedLanguage(getFiletypeFromFileName(file.path)) : "text";
  // A link's text, and both halves of a change of type, are all there.
  if (file.kind === "symlink" || patch.includes("\ndiff --git ")) diff.isPartial = false;
  return { diff, facts, isRemark: false, prepare };
}

/** Whether the patch alone shows that the file ends with it. */
export function endsWithPatch({ isPartial, hunks }: FileDiffMetadata): boolean {
  const last = hunks.at(-1)?.hunkContent.at(-1);
  return isPartial && (last?.type !== "context" || last.lines < PATCH_CONTEXT);
}

export function versionsOf({ oldText, newText }: FileVersions, prepare: Content["prepare"]) {
  if (!oldText && !newText) throw new Error("This file is too large to show more of. Open it in your editor.");
  return {
    oldFile: { name: "file", contents: prepare(oldText) },
    newFile: { name: "file", contents: prepare(newText) },
  };
}

/** Leaves out git's headers. A change of type has two: git deletes the old file and adds the new. */
function hunksOf({ kind, added, removed }: DiffFile, patch: string): string {
  const parts = patch.split(/(?<=\n)(?=diff --git )/).map((part) => part.slice(part.indexOf("\n@@ ") + 1));
  const bodies = parts.filter((part) => part.startsWith("@@ ")).map((part) => part.slice(part.indexOf("\n") + 1));
  const hunks = parts.length > 1 ? `@@ -1,${removed} +1,${added} @@\n${bodies.join("")}` : (parts[0] ?? "");
  // No link's text ends in a newline.
  return kind === "symlink" && parts.length === 1 ? hunks.replace(/\n\\ [^\n]*/g, "") : hunks;
}
