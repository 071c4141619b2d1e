import { hasTexts, isListOf } from "../host/checked";
import { Refusal } from "../host/client";
import type { Account, Loss, LossKind } from "../types";
import { NOTICEABLE_MS } from "../window/input/ahead";
import type { Question, Section } from "../window/overlays";
import type { WindowState } from "../window/state";

/** The status with which the daemon refuses an action whose account has changed. */
const CHANGED = 412;

/** A heading for one, and for several. The gravest kind comes first, as in the daemon's account. */
const HEADINGS: Record<LossKind, [string, string]> = {
  worktree: ["worktree from another tool is deleted", "worktrees from other tools are deleted"],
  commit: ["commit is lost", "commits are lost"],
  stash: ["stash is lost", "stashes are lost"],
  repository: ["repository is deleted", "repositories are deleted"],
  operation: ["git operation is abandoned", "git operations are abandoned"],
  program: ["program ends", "programs end"],
  message: ["message is never sent", "messages are never sent"],
  comment: ["review comment is never sent", "review comments are never sent"],
  file: ["uncommitted file is deleted", "uncommitted files are deleted"],
  ignored: ["file that git ignores is deleted", "files that git ignores are deleted"],
};

export interface Ending {
  title: string;
  body: string;
  action: string;
  /** Asks even when nothing would be lost. */
  alwaysAsk?: boolean;
  /** Why the account will take long, if that is known. */
  looking?: string;
  /** For an action that may take long: what shows meanwhile, and its end for a user who did not wait. */
  slow?: { progress: string; done: string; changed: string };
  load(signal: AbortSignal): Promise<Account>;
  act(token: string): Promise<unknown>;
}

function isLoss(value: unknown): value is Loss {
  return hasTexts<Loss>(value, "kind", "text") && typeof value.count === "number";
}

/** A host's account may be anything, and the question about it is drawn outside every OnHost. */
function checked(account: Account): Account {
  const isText = (value: unknown) => typeof value === "string";
  if (isListOf(account.losses, isLoss) && isListOf(account.notes ?? [], isText)) return account;
  throw new Error("Nothing was done, since Heed cannot read the list of what would be lost.");
}

function sectionsOf(losses: Loss[]): Section[] {
  const order = Object.keys(HEADINGS);
  const kinds = [...new Set(losses.map(({ kind }) => kind))].sort((a, b) => order.indexOf(a) - order.indexOf(b));
  return kinds.map((kind) => {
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
export async function confirmLosses(win: WindowState, ending: Ending): Promise<void> {
  for (let again = false; ; again = true) {
    const account = await look(win, ending);
    if (!account) return;
    const mustAsk = account.losses.length > 0 || (ending.alwaysAsk && !again);
    if (mustAsk && !(await win.overlays.confirm(questionOf(ending, account, again)))) return;
    if (await isOver(win, ending, acts(ending, account))) return;
  }
}

/** Gives nothing if the user stops waiting, so that a late account never opens a dialog under their fingers. */
async function look(
  { overlays, gate }: WindowState,
  { title, body, action, load, looking: progress = "Looking for what would be lost…" }: Ending,
): Promise<Account | undefined> {
  const waiting = new AbortController();
  const account = load(waiting.signal).then(checked);
  const delay = new Promise<undefined>((resolve) => setTimeout(resolve, NOTICEABLE_MS));
  const prompt = await gate.withhold(() => Promise.race([account, delay]));
  if (prompt) return prompt;
  if (await overlays.showDuring({ title, body, action, progress, danger: true }, account)) return account;
  waiting.abort();
  return undefined;
}

/** Waits for the action, and gives false if the user is to be asked again. One who has turned away is only told. */
async function isOver(
  { overlays }: WindowState,
  { title, action, slow }: Ending,
  acted: Promise<boolean>,
): Promise<boolean> {
  if (!slow) return acted;
  const question = { title, body: "", action, progress: slow.progress, dismiss: "Hide", danger: true };
  if (await overlays.showDuring(question, acted)) return acted;
  if (await acted) overlays.say(slow.done);
  else overlays.fail(slow.changed);
  return true;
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
