import { showOpening } from "../../model/actions/opening";
import type { Terminal, Turn, TurnReference } from "../../model/types";
import type { WindowState } from "../../model/window/state";
import type { HostTurn } from "./turns";

/** The open terminal that a turn leads to: the one that has its conversation now, or else the one that it ran in. */
export function terminalOf(turn: HostTurn): Terminal | undefined {
  const terminals = turn.host.terminals.value;
  return [...terminals.values()].find((each) => runsConversation(each, turn)) ?? terminals.get(turn.terminalId);
}

/** Without hooks no conversation has an id, and the same agent in the same terminal stands for it. */
export function runsConversation(terminal: Terminal | undefined, turn: Turn): boolean {
  if (terminal?.agent !== turn.agent || (terminal.conversationId ?? "") !== turn.conversationId) return false;
  return turn.conversationId !== "" || terminal.id === turn.terminalId;
}

export function showChanges({ review }: WindowState, turn: HostTurn): void {
  const { host, terminalId, title } = turn;
  review.open({ host, terminalId, since: "turn", turn: turn.queuedIn ?? turn.startedAt, title });
}

export function resumeTurn(win: WindowState, { host, terminalId, startedAt }: HostTurn): Promise<void> {
  const body: TurnReference = { terminalId, startedAt };
  return showOpening(host, win, host.client.call<Terminal>("POST", "history/resume", body));
}
