const MAX_LENGTH = 64;
const IPV4 = /^\d+(\.\d+){3}$/;

/** The machine in a destination as ssh takes it: box, me@box or ssh://me@box:2222. */
function machineIn(destination: string): string {
  const isURL = destination.startsWith("ssh://");
  const address = destination.replace(/^ssh:\/\//, "").replace(/^.*@/s, "");
  const machine = isURL ? address.replace(/(:\d*)?\/?$/, "") : address;
  return IPV4.test(machine) ? machine : (machine.split(".")[0] ?? "");
}

/** A valid name for a destination, which no host has yet. It is empty if the destination gives none. */
export function nameFor(destination: string, taken: readonly string[]): string {
  const stem = machineIn(destination.trim())
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[._-]+|-+$/g, "");
  for (let number = 1; stem; number++) {
    const suffix = number > 1 ? `-${number}` : "";
    const name = stem.slice(0, MAX_LENGTH - suffix.length) + suffix;
    if (!taken.includes(name)) return name;
  }
  return "";
}
