import type { Heed } from "./heed";

/** The one-time offers, by their names in the setting dismissedHints. */
export type Hint = "hooks" | "autoTitle" | "closeKeepsRunning";

export function isDismissed({ store }: Heed, hint: Hint): boolean {
  return store.settings.dismissedHints.includes(hint);
}

export async function dismissHint({ store, client }: Heed, hint: Hint): Promise<void> {
  await client.changeSettings({ dismissedHints: [...store.settings.dismissedHints, hint] });
}
