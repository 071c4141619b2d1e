import { effect, untracked } from "@preact/signals";
import type { Heed } from "../app/heed";
import type { Terminal } from "../daemon/types";
import type { Typing } from "./gate";

/** A program that ends this soon after Enter or a control key was told to. Agents take a few seconds. */
const ENDING_MS = 5000;
/** Keys that have waited longer for the daemon were an answer to a screen that may be gone. */
const STALE_MS = 2000;

/** Says why keys must wait, if the program that they were meant for has gone unasked. */
export function replacement(before: Terminal, now: Terminal, typing: Typing | undefined): string | undefined {
  const program = before.agentName || before.program;
  if (before.pid !== now.pid) {
    if (before.running) return `The daemon was restarted, which ended ${program}.`;
    return typing?.midLine ? "The daemon was restarted, and this is a new shell." : undefined;
  }
  if (now.exited) return undefined;
  if (now.resume && !before.resume) return `${now.resume.agentName} has ended.`;
  const talkedTo = before.relay ? !now.relay : before.agent && !now.agent;
  const unasked = typing?.midLine && Date.now() - typing.commandedAt > ENDING_MS;
  return talkedTo && unasked ? `${before.relay || program} has ended.` : undefined;
}

/** Holds the active terminal's keys when its program is replaced under the user's fingers. */
export function holdWhenReplaced({ store, input, connection }: Heed): void {
  let before: Terminal | undefined;
  effect(() => {
    // Those who start or restart the daemon from the window know what they will find.
    if (connection.asked.value) before = undefined;
    else if (connection.status.value.kind === "connected") follow(store.active.value);
  });
  effect(() => {
    for (const id of input.typing.keys()) {
      if (!store.terminals.value.has(id)) input.typing.delete(id);
    }
  });

  function follow(now: Terminal | undefined): void {
    const previous = before;
    before = now;
    if (!now) return;
    untracked(() => {
      const hold = input.holds.of(now.id);
      const reason = previous?.id === now.id && replacement(previous, now, input.typing.get(now.id));
      if (reason) input.holds.begin(now.id, reason, previous.running ? previous.program : hold?.program);
      else if (!hold || !now.running || now.program !== hold.program) return;
      else if (hold.keys) input.holds.begin(now.id, `${now.agentName || now.program} has been started again.`);
      else input.holds.release(now.id);
    });
  }
}

/** Keeps keys while the page reconnects. They go on by themselves only after a short gap, and to the same program. */
export function holdWhileDisconnected({ store, input, connection, views }: Heed): void {
  const waiting = new Map<string, { terminal: Terminal | undefined; since: number }>();
  input.beforeSending = (id) => {
    if (connection.status.peek().kind === "connected" || input.holds.of(id)) return;
    waiting.set(id, { terminal: store.terminals.peek().get(id), since: Date.now() });
    input.holds.begin(id, "The window is reconnecting to the daemon.");
  };

  const settle = () => {
    for (const [id, { terminal, since }] of waiting) {
      const now = store.terminals.peek().get(id);
      const keys = input.holds.of(id)?.keys ?? "";
      if (now?.pid !== terminal?.pid) {
        input.holds.begin(id, "The daemon was restarted, and this is a new shell.");
      } else if (now?.program !== terminal?.program || Date.now() - since > STALE_MS) {
        input.holds.begin(id, "The window lost the daemon for a while.");
      } else {
        input.holds.release(id);
        views.get(id)?.xterm.input(keys);
      }
    }
    waiting.clear();
  };
  // After the views' own effects, which open their sockets.
  connection.status.subscribe(({ kind }) => kind === "connected" && queueMicrotask(settle));
}
