import type { FileLocation } from "../../model/types";

/** Where a link leads. Nothing else is ever opened. */
export type Target = { url: string } | { file: FileLocation };

/** One way to read a stretch of a line. */
export interface Reading {
  text: string;
  index: number;
  target: Target;
  /** Set for a path of a git diff, which starts at the top of the repository. */
  isFromDiff?: boolean;
}

interface PathReading extends Reading {
  target: { file: FileLocation };
}

export interface Found extends Reading {
  /** Text does not say where a path begins and ends, so these may be meant instead. */
  others: Reading[];
}

const WEB_PROTOCOLS = ["http:", "https:", "mailto:"];
const URL_START = /(?:https?|file):\/\/|mailto:/g;
/** Besides spaces and quotes: the long dash, arrows, emoji, the lines of boxes and tables, and the punctuation of Chinese and Japanese. */
const URL_END =
  /[\s"<>`\\|…—‘’“”«»\p{Emoji_Presentation}\u2190-\u21ff\u2500-\u27bf\u3000-\u3004\u3008-\u3011\u3014-\u301f\uff01-\uff0f\uff1a-\uff20\uff5e]/uy;
/** What parts two URLs in a list, or closes a quoted one. A URL may hold an apostrophe or a comma too. */
const URL_LIST = /'(?:[,:;)\]}]|\.?(?:\s|$))|[,;]https?:\/\//y;
const [OPENERS, CLOSERS] = ["([{", ")]}"];

const NAME = String.raw`[\p{L}\p{M}\p{N}_~.@+$%\-]`;
/** The brackets in `app/[id]/` and `(auth)/x` belong to the path. Those in `Read(a.ts)` do not. */
const GROUP = String.raw`(?:\[\[?${NAME}{1,80}\]\]?|\(${NAME}{1,80}\))`;
const WORD = new RegExp(String.raw`(?:${NAME}|/${GROUP}?|${GROUP}(?=/|\.\p{L})){1,1024}`, "gu");
/** How programs tell a line and a column after a path: most, tsc, Python, bash and Perl, and Markdown. */
const PLACE = /:(\d+)(?::(\d+))?|\((\d+)(?:, ?(\d+))?\)|(?:",|:|,)? line (\d+)|#L(\d+)/y;
/** Files that are known by a name with no dot in it. */
const BARE_NAME = /^(?:[A-Z][a-z]+file|README|LICENSE)$/;
/** The lines around a match of `grep -C`. */
const GREP_CONTEXT = /^(.+?\.\w{1,10})-(\d+)-/;
/** Chinese and Japanese put no space around a path. */
const ASCII_PATH = /[\w~./@+$%()[\]-]{3,}/g;
/** git writes a name that is not ASCII in quotes, as the octal numbers of its bytes. */
const GIT_QUOTED = /"((?:[ !#-[\]-~]|\\[0-3][0-7]{2}){1,1024})"/g;
/** With diff.mnemonicPrefix, git has more letters than a and b. */
const DIFF_PREFIX = /^[abciwo]\/(?=.)/;
/** Enough for `Screen Shot 2026-01-01 at 10.00.00.png`. */
const MAX_SPACES = 5;

function numberOrNone(digits: string | undefined): number | undefined {
  return digits && digits.length < 10 ? Number(digits) : undefined;
}

export function targetOfUri(uri: string): Target | undefined {
  try {
    const url = new URL(uri);
    if (WEB_PROTOCOLS.includes(url.protocol)) return { url: url.href };
    if (url.protocol !== "file:") return undefined;
    const [, path = "", line, column] = /^(.*?)(?::(\d+)(?::(\d+))?)?$/s.exec(decodeURIComponent(url.pathname)) ?? [];
    const hashLine = /^#L?(\d+)/.exec(url.hash)?.[1];
    return { file: { path, line: numberOrNone(line ?? hashLine), column: numberOrNone(column) } };
  } catch {
    return undefined;
  }
}

/** For an OSC 8 link. Claude Code makes one of a URL in its reply, and takes in the words that follow with no space. */
export function targetOfHiddenLink(uri: string): Target | undefined {
  return targetOfUri(uri.startsWith("http") ? uri.replace(/[—。，、；！？].*/s, "") : uri);
}

export function describeTarget(target: Target): string {
  if ("url" in target) return target.url;
  const { path, line, column } = target.file;
  return [path, line, column].filter(Boolean).join(":");
}

function matchAt(pattern: RegExp, line: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(line);
}

function withoutLast(characters: string, text: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** A URL ends at a closing bracket that it did not open, among other things. */
function endOfUrl(line: string, start: number): number {
  let depth = 0;
  for (let at = start; at < line.length; at++) {
    const char = line.charAt(at);
    if (OPENERS.includes(char)) depth++;
    if (CLOSERS.includes(char)) depth--;
    if (depth < 0 || matchAt(URL_END, line, at) || matchAt(URL_LIST, line, at)) return at;
  }
  return line.length;
}

/** Also gives the line with spaces in place of its URLs. */
function findUrls(line: string): { urls: Found[]; rest: string } {
  const urls: Found[] = [];
  let rest = "";
  for (let start = matchAt(URL_START, line, 0); start; start = matchAt(URL_START, line, rest.length)) {
    const { index } = start;
    const end = endOfUrl(line, index);
    rest += line.slice(rest.length, index) + " ".repeat(end - index);
    // A URL may end in _ or ~, unless Markdown has put one before it too.
    const emphasis = /[_~]/.exec(line.charAt(index - 1))?.[0] ?? "";
    const text = withoutLast(`.,;:!?'*([{${emphasis}`, line.slice(index, end));
    // The start of a URL that was cut short leads somewhere else.
    const target = line[end] === "…" ? undefined : targetOfUri(text);
    if (target) urls.push({ text, index, target, others: [] });
  }
  return { urls, rest: rest + line.slice(rest.length) };
}

/** Reads the path between two places in a line, with the line and column that follow it. */
function readPath(line: string, index: number, end: number): PathReading {
  const place = matchAt(PLACE, line, end);
  const [row, column] = place?.slice(1).filter(Boolean) ?? [];
  const file = {
    path: line.slice(index, end).replaceAll("\\ ", " "),
    line: numberOrNone(row),
    column: numberOrNone(column),
  };
  return { text: line.slice(index, end) + (place?.[0] ?? ""), index, target: { file } };
}

function withDiffPath(reading: PathReading): PathReading[] {
  const { file } = reading.target;
  if (!DIFF_PREFIX.test(file.path)) return [reading];
  return [reading, { ...reading, isFromDiff: true, target: { file: { ...file, path: file.path.slice(2) } } }];
}

/** The paths that may lie inside a word. */
function readParts(line: string, index: number, word: string): PathReading[] {
  const parts: PathReading[] = [];
  // A mention in a prompt, or a line of a diff.
  if (/^[@+-]./.test(word)) parts.push(readPath(line, index + 1, index + word.length));
  // The target of a link in Markdown.
  if (word.includes("%20")) {
    const { target, ...reading } = readPath(line, index, index + word.length);
    parts.push({ ...reading, target: { file: { ...target.file, path: word.replaceAll("%20", " ") } } });
  }
  const context = GREP_CONTEXT.exec(word);
  if (context) {
    const [text, path = "", row] = context;
    parts.push({ text: text.slice(0, -1), index, target: { file: { path, line: numberOrNone(row) } } });
  }
  for (const { 0: part, index: offset } of word.matchAll(ASCII_PATH)) {
    if (part !== word) parts.push(readPath(line, index + offset, index + offset + part.length));
  }
  return parts;
}

function findPaths(line: string): Found[] {
  const found: Found[] = [];
  /** Where the words before this one begin, as far as single spaces part them. */
  let starts: number[] = [];
  let previousEnd = 0;
  for (const { 0: whole, index } of line.matchAll(WORD)) {
    if (!["\\ ", " "].includes(line.slice(previousEnd, index))) starts = [];
    previousEnd = index + whole.length;
    const word = withoutLast(".", whole);
    const reading = readPath(line, index, index + word.length);
    const looksLikePath = reading.target.file.line || /[./]/.test(word) || BARE_NAME.test(word);
    if (looksLikePath && /\p{L}/u.test(word)) {
      const own = [reading, ...readParts(line, index, word)];
      const atStart = own.filter((part) => part.index === index);
      const longer = starts.flatMap((start) => atStart.map((part) => extend(part, line, start)));
      found.push({ ...reading, others: [...own, ...longer].flatMap(withDiffPath).slice(1) });
    }
    starts = [...starts.slice(1 - MAX_SPACES), index];
  }
  return found;
}

/** Takes the words before a path for a part of its name. */
function extend({ text, index, target }: PathReading, line: string, start: number): PathReading {
  const before = line.slice(start, index);
  const file = { ...target.file, path: before.replaceAll("\\ ", " ") + target.file.path };
  return { text: before + text, index: start, target: { file } };
}

function findGitQuoted(line: string): Found[] {
  return [...line.matchAll(GIT_QUOTED)].flatMap(({ 1: text = "", index }) => {
    if (!text.includes("\\")) return [];
    const bytes = text.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
    const path = new TextDecoder().decode(Uint8Array.from(bytes, (char) => char.charCodeAt(0)));
    const reading = { text, index: index + 1, target: { file: { path } } };
    return [{ ...reading, others: withDiffPath(reading).slice(1) }];
  });
}

/** URLs, and words that could be paths. Only the daemon can say which of those are files. The time is linear in the line's length. */
export function findTargets(line: string): Found[] {
  const { urls, rest } = findUrls(line);
  return [...urls, ...findGitQuoted(rest), ...findPaths(rest)];
}

/** Keeps the longest of readings that overlap, and the first of those that are equally long. They come in the line's order. */
export function withoutOverlaps<Kept extends Reading>(readings: Kept[]): Kept[] {
  const kept: Kept[] = [];
  for (const reading of [...readings].sort((a, b) => b.text.length - a.text.length)) {
    const end = reading.index + reading.text.length;
    if (kept.every(({ index, text }) => end <= index || index + text.length <= reading.index)) kept.push(reading);
  }
  return kept.sort((a, b) => a.index - b.index);
}
