import { describeProgram } from "../describe";
import { Refusal } from "../host/client";
import type { Host } from "../host/host";
import type { Account, Loss, Tab, Terminal } from "../types";
import type { WindowState } from "../window/state";
import { confirmLosses, type Ending } from "./losses";
import { unlessLeft } from "./waiting";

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

/** Only the page knows of messages that were begun and not sent, and of comments that their host lacks. */
export function withDrafts({ drafts }: WindowState, account: Account, terminals: Iterable<Terminal>): Account {
  const ids = [...terminals].map(({ id }) => id);
  const texts = ids.map((id) => drafts.of(id));
  const comments = ids
    .flatMap((id) => drafts.commentsOf(id))
    .map((text): Loss => ({ kind: "comment", text, count: 1 }));
  return withTexts({ ...account, losses: [...account.losses, ...comments] }, texts);
}

/** The window's end also takes the text of the "New task" box. */
export function withAllDrafts(win: WindowState, account: Account): Account {
  return withTexts(withDrafts(win, account, win.hosts.terminals.value.values()), [win.drafts.task.value]);
}

function withTexts(account: Account, drafts: string[]): Account {
  const texts = drafts.map((text) => text.trim()).filter(Boolean);
  const losses = texts.map((text): Loss => ({ kind: "message", text: `Draft: ${text}`, count: 1 }));
  return { ...account, losses: [...account.losses, ...losses] };
}

type Routes = Pick<Ending, "load" | "act">;

function close(host: Host, win: WindowState, title: string, terminals: Terminal[], routes: Routes) {
  return confirmLosses(win, {
    title,
    body: "",
    action: "Close",
    load: async (signal) => withDrafts(win, await orRunning(routes.load(signal), async () => terminals), terminals),
    act: (token) => win.gate.withhold(() => unlessLeft(host, win, routes.act(token))),
  }).catch(unlessGone);
}

/** What has closed by itself meanwhile, or at the first click of two, needs no message. */
function unlessGone(error: unknown): void {
  if (!(error instanceof Refusal && error.status === 404)) throw error;
}

export function closeTerminal(host: Host, win: WindowState, terminal: Terminal): Promise<void> {
  const { client, where } = host;
  return close(host, win, `Close “${terminal.title}”${where}?`, [terminal], {
    load: () => client.terminalLosses(terminal.id),
    act: (token) => client.closeTerminal(terminal.id, token).then(() => win.closings.add(host)),
  });
}

export function closeTab(host: Host, win: WindowState, tab: Tab): Promise<void> {
  const { client, where } = host;
  const terminals = host.terminalsOf(tab);
  const title =
    terminals.length > 1
      ? `Close this tab and its ${terminals.length} panes${where}?`
      : `Close “${terminals[0]?.title}”${where}?`;
  return close(host, win, title, terminals, {
    load: () => client.tabLosses(tab.id),
    act: (token) => client.closeTab(tab.id, token).then(() => win.closings.add(host)),
  });
}
