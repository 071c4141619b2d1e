import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { checkedList, hasTexts } from "../../model/host/checked";
import type { Message } from "../../model/types";
import { useHost } from "../../ui/context";

function isMessage(value: unknown): value is Message {
  return hasTexts<Message>(value, "id", "text", "receipt", "reason");
}

function isCancelled({ receipt, reason }: Message): boolean {
  return receipt === "failed" && reason.startsWith("cancelled");
}

/** Whether the message, or the turn that it began, went wrong. */
export function hasFailed(message: Message): boolean {
  return (message.receipt === "failed" && !isCancelled(message)) || message.outcome === "failed";
}

/** The failures that are not dismissed, the latest message that has left, and the parked ones. */
function worthShowing(messages: Message[]): Message[] {
  const latest = messages.findLast((message) => message.receipt !== "parked" && !isCancelled(message));
  return messages.filter(
    (message) => !message.dismissed && (message.receipt === "parked" || message === latest || hasFailed(message)),
  );
}

export function useMessages(terminalId: string): Message[] {
  const host = useHost();
  const { client } = host;
  const messages = useSignal<Message[]>([]);
  const changed = host.changedMessage.value;
  const connected = host.isConnected;

  useEffect(() => {
    if (!connected) return undefined;
    let latest = true;
    void client.messages(terminalId).then((loaded) => {
      if (latest) messages.value = checkedList(loaded, isMessage, host.name);
    });
    return () => (latest = false);
  }, [host, client, terminalId, changed, connected, messages]);
  return worthShowing(messages.value);
}
