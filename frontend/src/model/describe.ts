import type { Terminal, Workspace } from "./types";

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function joinDotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function shortPath(path: string, home: string | undefined): string {
  return home && (path === home || path.startsWith(`${home}/`)) ? `~${path.slice(home.length)}` : path;
}

/** Words from a host, after its name. This machine's stand alone. */
export function onHost(host: string | undefined, message: string): string {
  return host ? `On ${host}: ${message}` : message;
}

/** Says that a terminal works behind a program such as ssh, or nothing for a local one. */
export function relayOf({ relay, tmuxWindow }: Terminal): string {
  return relay ? `via ${relay}${tmuxWindow ? ` ${tmuxWindow}` : ""}` : "";
}

/** Where a terminal works. Behind a relay, its folder is only where that was started, and would pass for the agent's. */
export function placeOf(terminal: Terminal, home: string | undefined): string {
  return relayOf(terminal) || shortPath(terminal.cwd, home);
}

/** A workspace's name. A worktree's follows that of its repository's workspace, since several repositories may have such a branch. */
export function workspaceTrail(all: Workspace[], workspace: Workspace | undefined): string {
  return joinDotted(all.find(({ id }) => id === workspace?.parentId)?.name, workspace?.name);
}

/** What the terminal's program is doing, asks or last said, or what Heed holds for it. */
export function describeActivity(terminal: Terminal): string {
  if (terminal.exited) return `Exited with code ${terminal.exitCode}`;
  if (terminal.resume) {
    const whyCutOff = terminal.attention === "failed" && terminal.detail;
    return whyCutOff || `${terminal.resume.agentName} can resume`;
  }
  if (terminal.rerun) return `${terminal.unsent ? "Not run" : "Stopped"}: ${terminal.rerun}`;
  if (terminal.limitedUntil && terminal.state === "idle") {
    const plan = terminal.cannotContinue ? "cannot continue" : "will continue";
    return joinDotted(describeLimit(terminal.limitedUntil), terminal.willContinue && plan);
  }
  return joinDotted(terminal.standby && "Standby", terminal.brief ?? terminal.detail);
}

/** Like describeActivity, for a narrow row, which would cut a file's name off the end of its path. */
export function describeInShort(terminal: Terminal): string {
  return describeActivity(terminal).replace(/^(\w+: )\S{12,}(\/[^\s/]+)$/, "$1…$2");
}

/** Agents leave the seconds out of the time that they show, so a limit may last to the end of its minute. */
export function hasReset(limitedUntil: string, now = new Date()): boolean {
  return now.getTime() >= Date.parse(limitedUntil) + MINUTE;
}

/** A usage limit in the viewer's time, with the day if that is not today. `heed ls` words it the same. */
export function describeLimit(limitedUntil: string, now = new Date()): string {
  if (hasReset(limitedUntil, now)) return "the limit has reset";
  const until = new Date(limitedUntil);
  const time = until.toTimeString().slice(0, "15:00".length);
  if (until.toDateString() === now.toDateString()) return `limited until ${time}`;
  const [weekday, month] = until.toDateString().split(" ");
  return `limited until ${weekday} ${until.getDate()} ${month} ${time}`;
}

/** Names a running program in a question about ending it. */
export function describeProgram(terminal: Terminal): string {
  const program = terminal.agentName || terminal.program;
  return terminal.title === program ? program : `${program} in “${terminal.title}”`;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** A duration in its largest unit, and how long that label stays true. */
export function duration(ms: number): { label: string; holdsFor: number } {
  const passed = Math.max(0, ms);
  const [unit, suffix] =
    passed >= DAY ? [DAY, "d"] : passed >= HOUR ? [HOUR, "h"] : passed >= MINUTE ? [MINUTE, "m"] : [SECOND, "s"];
  return { label: `${Math.floor(passed / unit)}${suffix}`, holdsFor: unit - (passed % unit) };
}

/** A total such as "1h 5m", where the largest unit alone would hide too much. */
export function total(ms: number): string {
  if (ms < HOUR) return duration(ms).label;
  return `${Math.floor(ms / HOUR)}h ${Math.floor((ms % HOUR) / MINUTE)}m`;
}

/** Cuts a duration down to what total shows of it, so that a sum of such is the sum of what the user reads. */
export function asTotalled(ms: number): number {
  return ms - (ms % (ms >= MINUTE ? MINUTE : SECOND));
}

/** The daemon words its errors to follow "heed: ". */
export function asSentence(message: string): string {
  return `${message.charAt(0).toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`;
}
