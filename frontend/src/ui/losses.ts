import type { Heed } from "../app/heed";
import { Refusal } from "../daemon/client";
import type { Account } from "../daemon/types";

/** The status with which the daemon refuses an action whose account has changed. */
const CHANGED = 412;

export interface Ending {
  title: string;
  body: string;
  action: string;
  /** Asks even when nothing would be lost. */
  alwaysAsk?: boolean;
  load(): Promise<Account>;
  act(token: string): Promise<unknown>;
}

/** Acts once the user has agreed to what would be lost, and asks again if that has changed meanwhile. */
export async function confirmLosses({ overlays }: Heed, ending: Ending): Promise<void> {
  const { title, body, action } = ending;
  let agreed: Account | undefined;
  for (;;) {
    const account = await ending.load();
    const mustAsk = account.losses.length > 0 || (ending.alwaysAsk && !agreed);
    if (mustAsk && account.token !== agreed?.token) {
      const items = account.losses.map(({ text }) => text);
      if (!(await overlays.confirm({ title, body, items, action, danger: true }))) return;
      agreed = account;
      continue;
    }
    try {
      await ending.act(account.token);
      return;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === CHANGED)) throw error;
    }
  }
}
