/** Session storage outlasts a reload and a crash of the page, and puts no prompt on the disk. */
const KEY = "drafts";

export function loadDrafts(): Record<string, string> {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as Record<string, string>;
  } catch {
    return {};
  }
}

export function saveDrafts(drafts: Record<string, string>): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(drafts));
  } catch {
    // A draft of several megabytes does not fit. The page still has it, and an older text must not come back.
    sessionStorage.removeItem(KEY);
  }
}
