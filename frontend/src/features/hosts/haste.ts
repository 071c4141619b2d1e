import { useMemo } from "preact/hooks";

/** An Enter this soon after something has appeared, or after a key that went nowhere, was not an answer to it. */
const GLANCE_MS = 600;
const PRESSING_KEYS = ["Enter", " "];

/** Steps come when the host is ready, so a second Enter, or a password typed too early, may land on any of them. */
export class Haste {
  constructor(
    private quietSince: number,
    private readonly untouched = "",
  ) {}

  /** Takes each key, with the text of the field that has the keyboard, and reports whether to drop it. */
  drops(key: string, at: number, fieldText?: string): boolean {
    // Moving to a button or a row shows that the user has read it.
    if (key === "Tab" || key.startsWith("Arrow")) this.quietSince = Number.NEGATIVE_INFINITY;
    if (fieldText !== undefined && (fieldText !== this.untouched || key !== "Enter")) return false;
    const isPress = PRESSING_KEYS.includes(key);
    const isHurried = isPress && at - this.quietSince < GLANCE_MS;
    const isStray = !isPress && key.length === 1;
    if (isHurried || isStray) this.quietSince = at;
    return isHurried;
  }
}

/** Gives a handler that keeps hurried keys from pressing a button, or from sending a field that is still untouched. */
export function useHasteGuard(untouched?: string): (event: KeyboardEvent) => void {
  const haste = useMemo(() => new Haste(performance.now(), untouched), [untouched]);
  return (event) => {
    const { key, timeStamp, target } = event;
    if (haste.drops(key, timeStamp, target instanceof HTMLInputElement ? target.value : undefined))
      event.preventDefault();
  };
}
