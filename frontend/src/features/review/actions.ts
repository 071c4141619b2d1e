import type { Host } from "../../model/host/host";
import type { Since } from "../../model/types";
import type { ReviewSubject } from "../../model/window/review";
import type { WindowState } from "../../model/window/state";
import type { Bridge } from "../../platform/bridge";
import { markReviewed } from "./calls";
import type { Comments } from "./comments/comments";
import type { Feed } from "./feed";
import type { Reader } from "./viewer/reader";
import { visibleName } from "./visible";

export const SCOPES: Record<Since, string> = { turn: "Last turn", reviewed: "Since reviewed", base: "Branch" };

/** What the panel's keys and buttons act on. */
export interface Parts {
  host: Host;
  win: WindowState;
  bridge: Bridge;
  subject: ReviewSubject;
  feed: Feed;
  comments: Comments;
  /** Nothing while the diff library loads. */
  reader: Reader | undefined;
}

export interface Action {
  title: string;
  /** As chordOf writes them. The first is the one that is shown. */
  keys: string[];
  /** Runs again while its key is held. */
  repeats?: boolean;
  run(parts: Parts): unknown;
}

function inDiff(title: string, keys: string[], run: (reader: Reader, parts: Parts) => unknown): Action {
  return { title, keys, run: (parts) => parts.reader && run(parts.reader, parts) };
}

function move(title: string, keys: string[], run: (reader: Reader) => unknown): Action {
  return { ...inDiff(title, keys, run), repeats: true };
}

function scope(since: Since, key: string): Action {
  const run = ({ win, subject }: Parts) => {
    if (!subject.turn) win.review.since.value = since;
  };
  return { title: `Show: ${SCOPES[since]}`, keys: [key], run };
}

function page({ cursor, screen }: Reader, direction: number): void {
  cursor.letGo();
  screen.turnPage(direction);
}

async function pickFile({ files, cursor }: Reader, { win }: Parts): Promise<void> {
  const choices = files.entries.peek().map(({ id, file }) => ({ label: visibleName(file.path), value: id }));
  const id = await win.overlays.pick("Go to a file", choices);
  if (files.get(id) && id) cursor.goTo({ id }, "start");
}

/** Marks the diff that is on screen, so that what the agent has done since is still to review. */
async function review({ files }: Reader, { host, win, subject, feed }: Parts): Promise<void> {
  const diff = files.diff.peek();
  if (!diff || subject.turn) return;
  await markReviewed(host.client, subject.terminalId, diff.id);
  win.overlays.say(`Marked as reviewed. “${SCOPES.reviewed}” now starts here.`);
  feed.refresh();
}

async function copy({ selectedText }: Reader, { bridge }: Parts): Promise<void> {
  if (selectedText) await bridge.WriteClipboard(selectedText);
}

/** Lets go of the nearest thing: the find box, a selection, the panel. */
function back({ reader, win }: Parts): void {
  if (reader?.screen.view.isSearchOpen()) {
    reader.screen.view.closeSearch();
  } else if (reader?.cursor.selected.peek()?.anchor || getSelection()?.toString()) {
    getSelection()?.removeAllRanges();
    reader?.cursor.collapse();
  } else {
    win.review.close();
  }
}

async function pickAction(parts: Parts): Promise<void> {
  const others = Object.values(actions).filter((action) => action.run !== pickAction);
  const choices = others.map((action) => ({ label: action.title, keys: action.keys[0], value: action }));
  await (await parts.win.overlays.pick("Keys for the changes", choices))?.run(parts);
}

/** All that the panel does by key. Its list of keys and docs/review.md follow this. */
// biome-ignore format: one action a line reads as the table that it is
export const actions = {
  comment: inDiff("Comment on the selected lines", ["C"], (reader) => reader.comment()),
  send: { title: "Send the comments", keys: ["Ctrl+Enter"], run: ({ comments }) => comments.send() },
  viewed: inDiff("Mark the file as viewed, and go on", ["V"], (reader) => reader.cursor.entry && reader.toggleViewed(reader.cursor.entry, { advance: true })),
  nextChange: move("Next change", ["N"], ({ cursor }) => cursor.stepChange(1)),
  previousChange: move("Previous change", ["P"], ({ cursor }) => cursor.stepChange(-1)),
  nextFile: move("Next file", ["Right", "]"], ({ cursor }) => cursor.stepFile(1)),
  previousFile: move("Previous file", ["Left", "["], ({ cursor }) => cursor.stepFile(-1)),
  pickFile: inDiff("Go to a file…", ["G"], pickFile),
  context: move("Show more lines around the change", ["X"], (reader) => reader.widen()),
  edit: inDiff("Open the line in the editor", ["O"], (reader) => reader.openInEditor()),
  activate: inDiff("Fold or show the file", ["Enter"], (reader) => reader.activate()),
  turn: scope("turn", "1"),
  reviewed: scope("reviewed", "2"),
  base: scope("base", "3"),
  review: inDiff("Mark as reviewed", ["Shift+R"], review),
  update: { title: "Show the newest changes", keys: ["U"], run: ({ reader, feed }) => [reader?.showWaiting(), feed.refresh()] },
  sideBySide: { title: "Side by side", keys: ["S"], run: ({ win }) => win.preferences.change({ reviewSideBySide: !win.preferences.current.reviewSideBySide }) },
  list: { title: "File list", keys: ["F"], run: ({ win }) => (win.review.listsFiles.value = !win.review.listsFiles.value) },
  find: inDiff("Find", ["/", "Ctrl+F"], (reader) => reader.find()),
  copy: inDiff("Copy", ["Y", "Ctrl+C"], copy),
  down: move("Next line", ["Down", "J"], ({ cursor }) => cursor.step(1)),
  up: move("Previous line", ["Up", "K"], ({ cursor }) => cursor.step(-1)),
  extendDown: move("Select downward", ["Shift+Down", "Shift+J"], ({ cursor }) => cursor.extend(1)),
  extendUp: move("Select upward", ["Shift+Up", "Shift+K"], ({ cursor }) => cursor.extend(-1)),
  pageDown: move("Page down", ["Space", "PageDown"], (reader) => page(reader, 1)),
  pageUp: move("Page up", ["Shift+Space", "PageUp"], (reader) => page(reader, -1)),
  top: inDiff("Go to the top", ["Home"], ({ cursor }) => cursor.goToEdge(-1)),
  bottom: inDiff("Go to the bottom", ["End"], ({ cursor }) => cursor.goToEdge(1)),
  leave: { title: "Go to the terminal, and keep the panel", keys: ["Shift+Escape"], run: ({ win }) => win.review.leave() },
  back: { title: "Close the panel", keys: ["Escape"], run: back },
  keys: { title: "Keys", keys: ["?"], run: pickAction },
} satisfies Record<string, Action>;
