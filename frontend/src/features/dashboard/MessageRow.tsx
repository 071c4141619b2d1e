import { Pencil, Undo2, X } from "lucide-preact";
import { hasReset, joinDotted } from "../../model/describe";
import type { Message, Receipt } from "../../model/types";
import { useHost } from "../../ui/context";
import { IconButton, keepKeyboard } from "../../ui/IconButton";
import { hasFailed } from "./messageList";

const RECEIPTS: Record<Receipt, string> = {
  parked: "Parked",
  delivered: "Delivered",
  accepted: "Accepted",
  failed: "Failed",
};

export interface MessageActions {
  edit(message: Message): unknown;
  cancel(message: Message): unknown;
  release(message: Message): unknown;
  reuse(message: Message): unknown;
  dismiss(message: Message): unknown;
}

export function MessageRow({
  message,
  edited,
  actions,
}: {
  message: Message;
  edited: boolean;
  actions: MessageActions;
}) {
  const { text, from, receipt, reason } = message;
  const host = useHost();
  const sender = host.terminal(from)?.title ?? "a closed terminal";
  const parked = receipt === "parked";
  const until = host.terminal(message.terminalId)?.limitedUntil;
  const awaitsReset = parked && until !== undefined && !hasReset(until);
  const failed = hasFailed(message);
  const state = message.outcome === "failed" ? "Its turn failed" : RECEIPTS[receipt];
  return (
    <li class="message">
      <div>
        <p class="clip">{text}</p>
        <p class={failed ? "error" : "dim"}>
          {joinDotted(state, from && `from ${sender}`, edited ? "it waits while you edit it" : reason)}
        </p>
      </div>
      {(message.awaitsUser || awaitsReset) && !edited && (
        <button type="button" class="button" onMouseDown={keepKeyboard} onClick={() => actions.release(message)}>
          Send now
        </button>
      )}
      {parked && <IconButton icon={Pencil} name="Edit message" onClick={() => actions.edit(message)} />}
      {parked && <IconButton icon={X} name="Cancel message" onClick={() => actions.cancel(message)} />}
      {failed && !message.truncated && (
        <IconButton icon={Undo2} name="Put back in the box" onClick={() => actions.reuse(message)} />
      )}
      {failed && <IconButton icon={X} name="Dismiss message" onClick={() => actions.dismiss(message)} />}
    </li>
  );
}
