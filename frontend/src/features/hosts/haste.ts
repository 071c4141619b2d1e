import { useMemo } from "preact/hooks";

/** An Enter this soon after something has appeared, or after a key that went nowhere, was not an answer to it. */
const GLANCE_MS = 600;
const PRESSING_KEYS = ["Enter", " "];

/**
 * Gives a handler that keeps hurried keys from pressing a button or sending an untouched field. Steps come when the host
 * is ready, so a second Enter, or a password typed too early, may land on any of them.
 */
export function useHasteGuard(untouched = ""): (event: KeyboardEvent) => void {
  const quiet = useMemo(() => ({ since: performance.now() }), []);
  return (event) => {
    const { key, target, timeStamp } = event;
    // Moving to a button or a row shows that the user has read it.
    if (key === "Tab" || key.startsWith("Arrow")) quiet.since = Number.NEGATIVE_INFINITY;
    const isInField = target instanceof HTMLInputElement;
    if (isInField && (target.value !== untouched || key !== "Enter")) return;
    const isPress = PRESSING_KEYS.includes(key);
    const isHurried = isPress && timeStamp - quiet.since < GLANCE_MS;
    const isStray = !isPress && key.length === 1;
    if (isHurried || isStray) quiet.since = timeStamp;
    if (isHurried) event.preventDefault();
  };
}
