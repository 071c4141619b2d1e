import { useSignal } from "@preact/signals";
import { Pencil, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { useHeed } from "../app/heed";
import { focusList } from "../app/navigation";
import type { Message, Receipt, Terminal } from "../daemon/types";
import { joinDotted } from "../status/describe";
import { IconButton } from "../ui/IconButton";
import { useKeyboardRequest } from "../ui/keyboard";
import { useTask } from "../ui/task";

const RECEIPTS: Record<Receipt, string> = {
  parked: "Parked",
  delivered: "Delivered",
  accepted: "Accepted",
  failed: "Failed",
};
const MAX_BOX_ROWS = 5;

/** The parked messages, after the latest one that has left, whose receipt the sender wants to see. */
function useMessages(terminalId: string): Message[] {
  const { store, client } = useHeed();
  const messages = useSignal<Message[]>([]);
  const changed = store.changedMessage.value;

  useEffect(() => {
    let latest = true;
    void client.messages(terminalId).then((loaded) => {
      if (latest) messages.value = loaded;
    });
    return () => (latest = false);
  }, [client, terminalId, changed, messages]);
  const gone = messages.value.findLast(({ receipt, reason }) => receipt !== "parked" && reason !== "cancelled");
  return messages.value.filter((message) => message.receipt === "parked" || message === gone);
}

export function Messages({ terminal }: { terminal: Terminal }) {
  const heed = useHeed();
  const { store, client } = heed;
  const messages = useMessages(terminal.id);
  const box = useRef<HTMLTextAreaElement>(null);
  const editing = useSignal<{ id: string; text: string } | undefined>(undefined);
  const task = useTask();
  useKeyboardRequest("message", () => box.current?.focus());

  const textNow = () => editing.value?.text ?? store.drafts.value[terminal.id] ?? "";
  const setText = (text: string) => {
    if (editing.value) editing.value = { ...editing.value, text };
    else store.drafts.value = { ...store.drafts.value, [terminal.id]: text };
  };
  const send = async () => {
    const text = textNow();
    if (!text.trim()) return;
    if (editing.value) {
      await client.editMessage(editing.value.id, { text });
      editing.value = undefined;
    } else {
      await client.sendMessage(terminal.id, { text });
      // Whatever was typed meanwhile is the start of the next message.
      setText(textNow().replace(text, ""));
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      void task.run(send);
    } else if (event.key === "Escape") {
      if (editing.value) editing.value = undefined;
      else focusList(heed);
    }
  };
  const edit = async (message: Message) => {
    editing.value = message.truncated ? await client.message(message.id) : message;
    box.current?.focus();
  };

  return (
    <section class="messages" aria-label="Messages">
      <ul>
        {messages.map((message) => (
          <MessageRow
            key={message.id}
            message={message}
            onEdit={edit}
            onCancel={({ id }) => task.run(() => client.cancelMessage(id))}
          />
        ))}
      </ul>
      {task.failure}
      <div class="message-box">
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={`Message ${terminal.agentName || "the agent"}, now or when it is idle`}
          rows={Math.min(MAX_BOX_ROWS, textNow().split("\n").length)}
          value={textNow()}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button type="button" class="button" aria-disabled={task.busy} onClick={() => task.run(send)}>
          {editing.value ? "Save" : "Send"}
        </button>
      </div>
    </section>
  );
}

interface RowProps {
  message: Message;
  onEdit(message: Message): void;
  onCancel(message: Message): void;
}

function MessageRow({ message, onEdit, onCancel }: RowProps) {
  const { text, from, receipt, reason } = message;
  const sender = useHeed().store.terminal(from)?.title ?? "a closed terminal";
  return (
    <li class="message">
      <div>
        <p class="clip">{text}</p>
        <p class={receipt === "failed" ? "error" : "dim"}>
          {joinDotted(RECEIPTS[receipt], from && `from ${sender}`, reason)}
        </p>
      </div>
      {receipt === "parked" && <IconButton icon={Pencil} name="Edit message" onClick={() => onEdit(message)} />}
      {receipt === "parked" && <IconButton icon={X} name="Cancel message" onClick={() => onCancel(message)} />}
    </li>
  );
}
