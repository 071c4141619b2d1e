import { count } from "../../model/describe";

/** The choices for a setting in seconds, where 0 turns it off. */
export function delays(...seconds: number[]): [number, string][] {
  const after = (delay: number) => (delay < 60 ? count(delay, "second") : count(delay / 60, "minute"));
  return [[0, "Never"], ...seconds.map((delay): [number, string] => [delay, `After ${after(delay)}`])];
}
