import type { Host } from "../host/host";
import { NOTICEABLE_MS, PATIENCE_MS } from "../window/input/ahead";
import type { WindowState } from "../window/state";

/**
 * Waits for an answer that the keyboard is kept for. A link may stall, so with a host that is slow to answer it gives
 * nothing once the user has clicked or given a command. Their next keys, and the selection, are then their own again.
 */
export async function unlessLeft<Answer>(
  host: Host,
  { gate, overlays }: WindowState,
  answer: Promise<Answer>,
): Promise<Answer | undefined> {
  if (!host.name) return answer;
  const attended = gate.nextAttended();
  const timers: ReturnType<typeof setTimeout>[] = [];
  const after = (ms: number) => new Promise<void>((resolve) => timers.push(setTimeout(resolve, ms)));
  const text = `Waiting for ${host.name}…`;
  const noticed = after(NOTICEABLE_MS).then(() => overlays.say(text));
  const left = Promise.race([noticed.then(() => attended), after(PATIENCE_MS)]);
  try {
    if (await Promise.race([answer.then(() => true), left])) return await answer;
    answer.catch((error) => overlays.fail(error));
    return undefined;
  } finally {
    if (overlays.toast.peek()?.text === text) overlays.toast.value = undefined;
    for (const timer of timers) clearTimeout(timer);
  }
}
