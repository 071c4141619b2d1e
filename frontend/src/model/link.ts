import { asSentence } from "./describe";
import type { Host as Link } from "./types";

/** The viewer's time of day, with the day if that is not today. */
function moment(at: string, now: Date): string {
  const date = new Date(at);
  const time = date.toTimeString().slice(0, "15:00".length);
  if (date.toDateString() === now.toDateString()) return time;
  return `${date.getDate()} ${date.toDateString().split(" ")[1]} ${time}`;
}

/** How the link to a host stands, in a few words. */
export function describeLink({ state, downSince }: Link, now = new Date()): string {
  if (state === "needs_login") return "needs login";
  if (state !== "connecting") return state;
  return downSince ? `offline since ${moment(downSince, now)}` : "connecting…";
}

/** A failure's first line names its cause and fix. The rest quotes what was printed. A host's name keeps its case. */
export function splitFailure(text: string, name: string): { cause: string; quoted: string } {
  const [first = "", ...rest] = text.trim().split("\n");
  const isName = first.startsWith(`${name} `) || /^(ssh|heed) /.test(first);
  const cause = isName ? first.replace(/\.?$/, ".") : first && asSentence(first);
  return { cause: cause.replace(/:\.$/, ":"), quoted: rest.join("\n") };
}

/** For a pane whose host is down: since when, what that means for keys, and why. */
export function describeOutage({ name, state, downSince, error }: Link, now = new Date()): string {
  const since = downSince ? `has been offline since ${moment(downSince, now)}` : "is offline";
  const outage = `${name} ${since}, so keys are not sent.`;
  if (state === "needs_login") return `${outage} It needs you to log in.`;
  return `${outage}${state === "connecting" ? " Heed keeps trying." : ""}\n${splitFailure(error, name).cause}`.trim();
}
