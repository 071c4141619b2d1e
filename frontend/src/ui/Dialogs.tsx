import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useHeed } from "../app/heed";
import { Modal } from "./Modal";
import type { Question, TextRequest } from "./overlays";
import { useTask } from "./task";

/** More would push the buttons out of a small window. */
const MAX_ITEMS = 8;

function Buttons({ action, danger, busy }: { action: string; danger?: boolean; busy?: boolean }) {
  const { overlays } = useHeed();
  return (
    <footer>
      <button type="button" class="button" onClick={() => overlays.close()}>
        Cancel
      </button>
      <button
        type="submit"
        class={`button ${danger ? "danger" : "primary"}`}
        aria-disabled={busy}
        autofocus={busy === undefined}
      >
        {busy ? "Working…" : action}
      </button>
    </footer>
  );
}

export function QuestionDialog({ question, agree }: { question: Question; agree(): void }) {
  const { overlays } = useHeed();
  const { title, body, items = [], action, danger } = question;
  const submit = (event: Event) => {
    event.preventDefault();
    agree();
    overlays.close();
  };
  return (
    <Modal label={title} class="dialog">
      <form onSubmit={submit}>
        <h2>{title}</h2>
        <p class="dim">{body}</p>
        {items.length > 0 && (
          <ul class="dialog-items">
            {items.slice(0, MAX_ITEMS).map((item, index) => (
              <li key={index} class="clip">
                {item}
              </li>
            ))}
            {items.length > MAX_ITEMS && <li class="dim">and {items.length - MAX_ITEMS} more</li>}
          </ul>
        )}
        <Buttons action={action} danger={danger} />
      </form>
    </Modal>
  );
}

export function TextDialog({ request }: { request: TextRequest }) {
  const { overlays } = useHeed();
  const input = useRef<HTMLInputElement>(null);
  const text = useSignal(request.value ?? "");
  const task = useTask();
  useLayoutEffect(() => input.current?.select(), []);

  const submit = (event: Event) => {
    event.preventDefault();
    const opened = overlays.current.value;
    void task.run(async () => {
      await request.submit(text.value.trim());
      if (overlays.current.value === opened) overlays.close();
    });
  };
  return (
    <Modal label={request.title} class="dialog">
      <form onSubmit={submit}>
        <h2>{request.title}</h2>
        <input
          ref={input}
          aria-label={request.label}
          placeholder={request.placeholder}
          spellcheck={false}
          value={text.value}
          onInput={(event) => (text.value = event.currentTarget.value)}
        />
        {request.help && <p class="dim">{request.help}</p>}
        {task.failure}
        <Buttons action={request.action} busy={task.busy} />
      </form>
    </Modal>
  );
}
