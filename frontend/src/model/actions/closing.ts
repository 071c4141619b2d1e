import type { Heed } from "../../app/heed";
import { describeProgram } from "../describe";
import { Refusal } from "../host/client";
import type { Account, Loss, Tab, Terminal } from "../types";
import { confirmLosses, type Ending } from "./losses";

/** A daemon that has not been restarted since an update may give no account, and knows only what is in front. */
export async function orRunning(account: Promise<Account>, terminals: () => Promise<Terminal[]>): Promise<Account> {
  try {
    return await account;
  } catch (error) {
    if (!(error instanceof Refusal && error.isUnknownRoute)) throw error;
    const running = (await terminals()).filter((terminal) => terminal.running);
    const losses = running.map((terminal): Loss => ({ kind: "program", text: describeProgram(terminal), count: 1 }));
    return { losses, token: running.map(({ id }) => id).join("-") };
  }
}

/** Only the page knows of messages that were begun and not sent. */
export function withDrafts({ store }: Heed, account: Account, terminals: Iterable<Terminal>): Account {
  const drafts = [...terminals].map(({ id }) => store.drafts.value[id]?.trim()).filter(Boolean);
  const losses = drafts.map((text): Loss => ({ kind: "message", text: `Draft: ${text}`, count: 1 }));
  return { ...account, losses: [...account.losses, ...losses] };
}

function close(heed: Heed, title: string, terminals: Terminal[], routes: Pick<Ending, "load" | "act">) {
  return confirmLosses(heed, {
    title,
    body: "",
    action: "Close",
    load: async (signal) => withDrafts(heed, await orRunning(routes.load(signal), async () => terminals), terminals),
    act: (token) => heed.input.withhold(() => routes.act(token)),
  }).catch(unlessGone);
}

/** What has closed by itself meanwhile, or at the first click of two, needs no message. */
function unlessGone(error: unknown): void {
  if (!(error instanceof Refusal && error.status === 404)) throw error;
}

export function closeTerminal(heed: Heed, terminal: Terminal): Promise<void> {
  const { client } = heed;
  return close(heed, `Close “${terminal.title}”?`, [terminal], {
    load: () => client.terminalLosses(terminal.id),
    act: (token) => client.closeTerminal(terminal.id, token),
  });
}

export function closeTab(heed: Heed, tab: Tab): Promise<void> {
  const { client, store } = heed;
  const terminals = store.terminalsOf(tab);
  const title =
    terminals.length > 1 ? `Close this tab and its ${terminals.length} panes?` : `Close “${terminals[0]?.title}”?`;
  return close(heed, title, terminals, {
    load: () => client.tabLosses(tab.id),
    act: (token) => client.closeTab(tab.id, token),
  });
}
