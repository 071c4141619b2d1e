const KEY = "lastAgent";

/** The name of the launcher that the last task had. */
export function lastAgent(): string | null {
  return localStorage.getItem(KEY);
}

export function rememberAgent(name: string): void {
  try {
    localStorage.setItem(KEY, name);
  } catch {
    // A full disk must not keep the task from starting.
  }
}
