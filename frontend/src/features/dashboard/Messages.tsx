import { useRef } from "preact/hooks";
import type { Terminal } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { useFocusRequest } from "../../ui/focus";
import { useTask } from "../../ui/task";
import { useComposer } from "./composer";
import { type MessageActions, MessageRow } from "./MessageRow";
import { hasFailed, useMessages } from "./messageList";

const MAX_BOX_ROWS = 5;

/** A terminal's messages and the box for the next one. It stays after the agent has gone while it has something to show. */
export function Messages({ terminal }: { terminal: Terminal }) {
  const { client } = useHost();
  const { selection } = useWindow();
  const messages = useMessages(terminal.id);
  const composer = useComposer(terminal.id, messages);
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useTask();
  // Apart from sending, which can take seconds: a Cancel must not be dropped meanwhile.
  const changing = useTask({ overlap: true });
  const focusBox = () => box.current?.focus();
  useFocusRequest({ kind: "message" }, focusBox);
  if (!terminal.agent && terminal.parked === 0 && !composer.text && !messages.some(hasFailed)) return null;

  const submit = (raw: boolean) => {
    focusBox();
    void sending.run(() => composer.submit({ raw }));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      // An Enter that is still down from choosing this box in the palette must not send an old draft.
      if (!event.repeat) submit(false);
    } else if (event.key === "Escape") {
      if (composer.editedId) composer.takeBackEdit();
      else selection.focusList();
    }
  };
  const actions: MessageActions = {
    edit: (message) => changing.run(() => composer.beginEdit(message).then(focusBox)),
    cancel: ({ id }) =>
      changing.run(async () => {
        await client.cancelMessage(id);
        if (composer.editedId === id) composer.endEdit();
      }),
    release: ({ id }) => changing.run(() => client.releaseMessage(id)),
    reuse: ({ id, text }) => {
      composer.addToDraft(text);
      focusBox();
      return changing.run(() => client.dismissMessage(id));
    },
    dismiss: ({ id }) => changing.run(() => client.dismissMessage(id)),
  };
  const agentName = terminal.agentName || "the agent";
  const verb = composer.editedId ? "Save" : "Send";

  return (
    <section class="messages" aria-label="Messages" data-messages={terminal.id}>
      <ul>
        {messages.map((message) => (
          <MessageRow key={message.id} message={message} edited={message.id === composer.editedId} actions={actions} />
        ))}
      </ul>
      {changing.failure}
      {sending.failure}
      {composer.holdsCommand && (
        <div class="message" role="alert">
          <div>Text that starts with ! or / is a command to {agentName}, not a prompt.</div>
          <button type="button" class="button" onClick={() => submit(true)}>
            {verb} as a command
          </button>
        </div>
      )}
      <div class="message-box">
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={`Message ${agentName}, now or when it is idle`}
          rows={Math.min(MAX_BOX_ROWS, composer.text.split("\n").length)}
          value={composer.text}
          onInput={(event) => composer.type(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button type="button" class="button" aria-disabled={sending.busy} onClick={() => submit(false)}>
          {verb}
        </button>
      </div>
    </section>
  );
}
