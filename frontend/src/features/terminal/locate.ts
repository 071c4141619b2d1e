import { findTargets, type Reading, withoutOverlaps } from "./targets";

/** So that one request stays small, whatever is on the screen. */
const MAX_PATHS = 3000;

/** A line as a terminal shows it, with what tells where its paths start. */
export interface PrintedLine {
  text: string;
  /** The folder in which it was printed, or "" for one on another machine. */
  folder: string;
  /** The Go package whose tests printed it. `go test` names their files without a folder. */
  goPackage?: string;
}

/** Asks which of some paths are files. */
export type FindFiles = (paths: string[]) => Promise<string[]>;

/** Takes `.` and `..` out of a whole path, for the user to read. */
export function tidyPath(path: string): string {
  const names: string[] = [];
  for (const name of path.split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return path.startsWith("/") ? `/${names.join("/")}` : path;
}

function join(folder: string, path: string): string {
  return `${folder.replace(/\/$/, "")}/${path.replace(/^\.\//, "")}`;
}

/** A folder, and each one above it. */
function upFrom(folder: string): string[] {
  const names = folder.split("/");
  return names.map((_, up) => names.slice(0, names.length - up).join("/") || "/");
}

/** Turns the text of lines into the links that lead somewhere. */
export class Locator {
  /** The top of the repository around a folder. A folder outside any is asked about again, since it may get one. */
  private readonly tops = new Map<string, string>();

  constructor(private readonly findFiles: FindFiles) {}

  /** Gives each line's links. A file's path is whole, or starts with ~. */
  async linksIn(lines: PrintedLine[]): Promise<Reading[][]> {
    const readings = lines.map(({ text }) => findTargets(text).flatMap((found) => [found, ...found.others]));
    const withPaths = lines.filter((_, at) => readings[at]?.some(({ target }) => "file" in target));
    await this.findTops(withPaths.map(({ folder }) => folder));
    const guesses = lines.map((line, at) => readings[at]?.flatMap((reading) => this.guess(reading, line)) ?? []);
    const paths = guesses.flat().flatMap(({ target }) => ("file" in target ? [target.file.path] : []));
    const files = await this.filesAmong(paths);
    return guesses.map((all) =>
      withoutOverlaps(all.filter(({ target }) => "url" in target || files.has(target.file.path))),
    );
  }

  private async filesAmong(paths: string[]): Promise<Set<string>> {
    return new Set(paths.length > 0 ? await this.findFiles([...new Set(paths)].slice(0, MAX_PATHS)) : []);
  }

  private async findTops(folders: string[]): Promise<void> {
    const unknown = [...new Set(folders)].filter((folder) => folder && !this.tops.has(folder));
    // In a worktree, .git is a file.
    const signsOf = (folder: string) => [join(folder, ".git/HEAD"), join(folder, ".git")];
    const files = await this.filesAmong(unknown.flatMap(upFrom).flatMap(signsOf));
    for (const folder of unknown) {
      const top = upFrom(folder).find((above) => signsOf(above).some((sign) => files.has(sign)));
      if (top) this.tops.set(folder, top);
    }
  }

  /** The whole paths that a reading may stand for, the likeliest first. */
  private guess(reading: Reading, line: PrintedLine): Reading[] {
    if ("url" in reading.target) return [reading];
    const { file } = reading.target;
    if (!line.folder) return [];
    if (/^~?\//.test(file.path)) return [reading];
    return this.startsOf(file.path, reading.isFromDiff ?? false, line).map((folder) => ({
      ...reading,
      target: { file: { ...file, path: join(folder, file.path) } },
    }));
  }

  private startsOf(path: string, isFromDiff: boolean, { folder, goPackage }: PrintedLine): string[] {
    const top = this.tops.get(folder) ?? folder;
    if (isFromDiff) return [top, folder];
    // Cargo, and git with some options, give paths from the top wherever they are run.
    if (path.includes("/")) return path.startsWith(".") ? [folder] : [folder, top];
    const names = goPackage?.split("/") ?? [];
    const packages = names.map((_, at) => names.slice(at).join("/"));
    return [...packages.flatMap((below) => [join(folder, below), join(top, below)]), folder];
  }
}
