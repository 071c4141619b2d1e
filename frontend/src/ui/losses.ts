import type { Heed } from "../app/heed";
import { Refusal } from "../daemon/client";
import type { Account, Loss, LossKind } from "../daemon/types";
import type { Question, Section } from "./overlays";

/** The status with which the daemon refuses an action whose account has changed. */
const CHANGED = 412;

/** A heading for one, and for several. */
const HEADINGS: Record<LossKind, [string, string]> = {
  program: ["program ends", "programs end"],
  message: ["message is never sent", "messages are never sent"],
  file: ["uncommitted file is deleted", "uncommitted files are deleted"],
  ignored: ["file that git ignores is deleted", "files that git ignores are deleted"],
  commit: ["commit is lost", "commits are lost"],
  stash: ["stash is lost", "stashes are lost"],
  operation: ["git operation is abandoned", "git operations are abandoned"],
  repository: ["repository is deleted", "repositories are deleted"],
};

export interface Ending {
  title: string;
  body: string;
  action: string;
  /** Asks even when nothing would be lost. */
  alwaysAsk?: boolean;
  load(): Promise<Account>;
  act(token: string): Promise<unknown>;
}

function sectionsOf(losses: Loss[]): Section[] {
  return [...new Set(losses.map(({ kind }) => kind))].map((kind) => {
    const ofKind = losses.filter((loss) => loss.kind === kind);
    const amount = ofKind.reduce((sum, { count }) => sum + count, 0);
    const words = HEADINGS[kind]?.[amount === 1 ? 0 : 1] ?? "more";
    return { heading: `${amount.toLocaleString("en")} ${words}`, items: ofKind.map(({ text }) => text) };
  });
}

function questionOf({ title, body, action }: Ending, { losses, notes }: Account, again: boolean): Question {
  const warning = again ? "This has changed meanwhile. Please look again." : undefined;
  return { title, body, action, warning, notes, sections: sectionsOf(losses), danger: true };
}

/** Acts once the user has agreed to what would be lost, and asks again if that has changed meanwhile. */
export async function confirmLosses({ overlays, input }: Heed, ending: Ending): Promise<void> {
  for (let again = false; ; again = true) {
    const account = await input.withhold(ending.load);
    const mustAsk = account.losses.length > 0 || (ending.alwaysAsk && !again);
    if (mustAsk && !(await overlays.confirm(questionOf(ending, account, again)))) return;
    if (await acts(ending, account)) return;
  }
}

/** Does the daemon's check, for an action that is no request to the daemon. */
export async function requireUnchanged(account: Promise<Account>, token: string): Promise<void> {
  if ((await account).token !== token) throw new Refusal(CHANGED, "What would be lost has changed.");
}

async function acts(ending: Ending, { token }: Account): Promise<boolean> {
  try {
    await ending.act(token);
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.status === CHANGED) return false;
    throw error;
  }
}
