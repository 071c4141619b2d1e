import type { Host } from "../host/host";
import type { Terminal } from "../types";
import type { Focus } from "../window/focus";
import { PATIENCE_MS } from "../window/input/ahead";
import type { WindowState } from "../window/state";
import { unlessLeft } from "./waiting";

/** Resolves once the terminal has taken the keyboard, or something else has been asked to. It may have closed again. */
function arrival(focus: Focus, id: string): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, PATIENCE_MS);
    const stop = focus.wanted.subscribe(() => {
      if (!focus.isWanted({ kind: "terminal", id })) queueMicrotask(finish);
    });
    function finish() {
      clearTimeout(timer);
      stop();
      resolve();
    }
  });
}

/** The id of a terminal that a host says it has opened. With another's id, it would lead the keyboard to that one. */
export function idOfOpened(host: Host, { hosts }: WindowState, terminal: Terminal): string {
  const id: unknown = terminal?.id;
  if (typeof id === "string" && (hosts.ownerOf(id) ?? host) === host) return id;
  throw new Error(`${host.name || "The daemon"} answered with a terminal that is not its own.`);
}

/** Shows a terminal that a host is opening, and gives it what the user types meanwhile. */
export function showOpening(host: Host, win: WindowState, opening: Promise<Terminal>): Promise<void> {
  const { gate, selection, focus, overlays } = win;
  const keyboardAt = () => (selection.showsTabs && !overlays.current.peek() ? selection.activeId.peek() : "");
  return gate.carryTo(async () => {
    const id = await unlessLeft(
      host,
      win,
      opening.then((terminal) => idOfOpened(host, win, terminal)),
    );
    if (!id) return "";
    selection.open(id);
    await arrival(focus, id);
    return id;
  }, keyboardAt);
}
