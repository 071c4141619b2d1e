import { useMemo } from "preact/hooks";
import type { Host } from "../../model/host/host";
import type { Turn } from "../../model/types";
import { Dot } from "../../ui/status/Dot";
import { pieces } from "./matches";

export function Marked({ text, query }: { text: string; query: string }) {
  // The list is drawn again at each key, and an unchanged result is skipped.
  return useMemo(
    () => <>{pieces(text, query).map(({ text, isMatch }, at) => (isMatch ? <mark key={at}>{text}</mark> : text))}</>,
    [text, query],
  );
}

export function agentName(host: Host, { agent }: Turn): string {
  return host.hooks.value.find((hooks) => hooks.agent === agent)?.name ?? agent;
}

/** The time in the viewer's zone, with the day if that is not today. */
export function when(time: string, now = new Date()): string {
  const date = new Date(time);
  const clock = date.toTimeString().slice(0, "15:00".length);
  if (date.toDateString() === now.toDateString()) return clock;
  const [, month, , year] = date.toDateString().split(" ");
  return `${date.getDate()} ${month} ${date.getFullYear() === now.getFullYear() ? clock : year}`;
}

/** Most turns finish, and a green dot means "unseen", so only the others are marked. */
export function OutcomeMark({ turn }: { turn: Turn }) {
  if (turn.outcome === "failed") return <Dot mark="failed" />;
  return turn.outcome === "interrupted" ? <span class="turn-when dim">Interrupted ·</span> : null;
}
