import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useHeed } from "../app/heed";
import { Modal } from "./Modal";
import type { Question, Section, TextRequest } from "./overlays";
import { useTask } from "./task";

function stepSideways({ key, currentTarget }: KeyboardEvent): void {
  const button = { ArrowLeft: "button:first-child", ArrowRight: "button:last-child" }[key];
  if (button) (currentTarget as Element).querySelector<HTMLElement>(button)?.focus();
}

/** Every item, in a box that scrolls. Text in one piece stays quick with many thousands of lines. */
function Sections({ sections }: { sections: Section[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by key
    <section class="dialog-items" aria-label="Details" tabIndex={0}>
      {sections.map(({ heading, items }) => (
        <Fragment key={heading}>
          {heading && <h3>{heading}</h3>}
          <p>{items.map((item) => item.replace(/\s*[\r\n]\s*/g, " ")).join("\n")}</p>
        </Fragment>
      ))}
    </section>
  );
}

function Buttons({ action, danger, busy }: { action: string; danger?: boolean; busy?: boolean }) {
  const { overlays } = useHeed();
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the buttons inside
    <footer onKeyDown={stepSideways}>
      <button type="button" class="button" autofocus={danger} onClick={() => overlays.close()}>
        Cancel
      </button>
      <button
        type="submit"
        class={`button ${danger ? "danger" : "primary"}`}
        aria-disabled={busy}
        autofocus={busy === undefined && !danger}
      >
        {busy ? "Working…" : action}
      </button>
    </footer>
  );
}

export function QuestionDialog({ question, agree }: { question: Question; agree(): void }) {
  const { overlays } = useHeed();
  const { title, warning, body, sections = [], notes = [], action, danger } = question;
  const submit = (event: Event) => {
    event.preventDefault();
    agree();
    overlays.close();
  };
  return (
    <Modal label={title} class="dialog">
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {warning && <p class="error">{warning}</p>}
        {body && <p class="dim">{body}</p>}
        {sections.length > 0 && <Sections sections={sections} />}
        {notes.map((note) => (
          <p key={note} class="dim">
            {note}
          </p>
        ))}
        <Buttons action={action} danger={danger} />
      </form>
    </Modal>
  );
}

export function TextDialog({ request }: { request: TextRequest }) {
  const { overlays } = useHeed();
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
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
  const submitOnEnter = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
  };
  const field = {
    ref: input,
    "aria-label": request.label,
    placeholder: request.placeholder,
    spellcheck: false,
    value: text.value,
    onInput: () => (text.value = input.current?.value ?? ""),
  };
  return (
    <Modal label={request.title} class="dialog">
      <form onSubmit={submit}>
        <h2>{request.title}</h2>
        {request.multiline ? <textarea {...field} rows={3} onKeyDown={submitOnEnter} /> : <input {...field} />}
        {request.help && <p class="dim">{request.help}</p>}
        {task.failure}
        <Buttons action={request.action} busy={task.busy} />
      </form>
    </Modal>
  );
}
