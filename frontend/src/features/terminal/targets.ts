import type { FileLocation } from "../../model/types";

/** Where a link leads. Nothing else is ever opened. */
export type Target = { url: string } | { file: FileLocation };

export interface Found {
  text: string;
  index: number;
  target: Target;
}

const WEB_PROTOCOLS = ["http:", "https:", "mailto:"];
const URL_PATTERN = /\b(?:(?:https?|file):\/\/|mailto:)[^\s"<>`│]+/gu;
const PATH_PATTERN = /([\p{L}\p{N}_~./@+-]+)(?::(\d+)(?::(\d+))?|\((\d+),(\d+)\)|", line (\d+))?/gu;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

function numberOrNone(digits: string | undefined): number | undefined {
  return digits ? Number(digits) : undefined;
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

export function describeTarget(target: Target): string {
  if ("url" in target) return target.url;
  const { path, line, column } = target.file;
  return [path, line, column].filter(Boolean).join(":");
}

/** Drops the sentence's punctuation, and a closing bracket that the URL did not open. */
function trimUrl(url: string): string {
  const last = url.at(-1) ?? "";
  const opener = OPENERS[last];
  const stray = opener ? url.split(last).length > url.split(opener).length : /[.,;:!?'*]/.test(last);
  return stray ? trimUrl(url.slice(0, -1)) : url;
}

/** URLs, and words that could be paths. Only the daemon can say which of those are files. */
export function findTargets(line: string): Found[] {
  const urls = [...line.matchAll(URL_PATTERN)].flatMap(({ 0: match, index }) => {
    const text = trimUrl(match);
    const target = targetOfUri(text);
    return target ? [{ text, index, target }] : [];
  });
  const rest = line.replace(URL_PATTERN, (url) => " ".repeat(url.length));
  const paths = [...rest.matchAll(PATH_PATTERN)].flatMap((match) => {
    const path = (match[1] ?? "").replace(/\.+$/, "");
    const row = numberOrNone(match[2] ?? match[4] ?? match[6]);
    if (!/\p{L}/u.test(path) || !(row || /[./]/.test(path))) return [];
    const file = { path, line: row, column: numberOrNone(match[3] ?? match[5]) };
    return [{ text: row ? match[0] : path, index: match.index, target: { file } }];
  });
  return [...urls, ...paths];
}
