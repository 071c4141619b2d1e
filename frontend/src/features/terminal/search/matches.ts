export interface Query {
  text: string;
  matchesCase: boolean;
  isRegex: boolean;
}

/** What the worker is asked. */
export interface Job {
  pattern: RegExp;
  /** The text of each row, and whether it continues the one above. */
  rows: string[];
  wrapped: boolean[];
}

/** A match starts at an offset in a row's text, and may go on in the rows below. */
export interface Match {
  row: number;
  offset: number;
  length: number;
}

/** The numbers of a Match. There may be millions, so they are kept in one array. */
const FIELDS = 3;

/** Throws a SyntaxError for a bad regular expression. */
export function compile({ text, matchesCase, isRegex }: Query): RegExp {
  const source = isRegex ? text : text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const flags = matchesCase ? "g" : "gi";
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    // Unicode mode refuses much that people type, such as `\-` or a lone `{`.
    return new RegExp(source, flags);
  }
}

/** Searches each wrapped line as a whole. Matches do not overlap, and empty ones do not count. */
export function findAll({ pattern, rows, wrapped }: Job): Int32Array {
  const numbers: number[] = [];
  const lengthOf = (row: number) => rows[row]?.length ?? 0;
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (wrapped[end]) end++;
    const line = rows.slice(first, end).join("");
    let [row, rowStart] = [first, 0];
    // Programs pad lines with spaces, which would keep `$` from matching.
    for (const { 0: text, index } of (pattern.source.endsWith("$") ? line.trimEnd() : line).matchAll(pattern)) {
      if (!text) continue;
      while (index >= rowStart + lengthOf(row)) rowStart += lengthOf(row++);
      numbers.push(row, index - rowStart, text.length);
    }
  }
  return Int32Array.from(numbers);
}

/** What findAll found, from the top down. */
export class Matches {
  constructor(private readonly numbers: Int32Array = new Int32Array()) {}

  get count(): number {
    return this.numbers.length / FIELDS;
  }

  at(index: number): Match | undefined {
    if (index < 0 || index >= this.count) return undefined;
    const [row = 0, offset = 0, length = 0] = this.numbers.subarray(index * FIELDS, (index + 1) * FIELDS);
    return { row, offset, length };
  }

  /** How many start before a place. */
  countBefore(row: number, offset = 0): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      const match = this.at(middle);
      if (match && (match.row - row || match.offset - offset) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
