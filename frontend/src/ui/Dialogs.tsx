import { useSignal } from "@preact/signals";
import { Fragment } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Question, Section, TextRequest } from "../model/window/overlays";
import { useWindow } from "./context";
import { Modal } from "./Modal";
import { useTask } from "./task";

export function stepSideways({ key, currentTarget }: KeyboardEvent): void {
  const button = { ArrowLeft: "button:first-child", ArrowRight: "button:last-child" }[key];
  if (button) (currentTarget as Element).querySelector<HTMLElement>(button)?.focus();
}

/** Each list scrolls by itself, so that every heading stays in view. Text in one piece stays quick with many thousands of lines. */
function Sections({ sections }: { sections: Section[] }) {
  return (
    <div class="dialog-items" style={{ "--lists": sections.length }}>
      {sections.map(({ heading, items }) => (
        <Fragment key={heading}>
          {heading && <h3>{heading}</h3>}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by key */}
          <section aria-label={heading ?? "Details"} tabIndex={0}>
            {items.map((item) => item.replace(/\s*[\r\n]\s*/g, " ")).join("\n")}
          </section>
        </Fragment>
      ))}
    </div>
  );
}

interface ButtonsProps extends Pick<Question, "action" | "danger" | "dismiss"> {
  busy?: boolean;
  disabled?: boolean;
}

function Buttons({ action, danger, dismiss = "Cancel", busy, disabled }: ButtonsProps) {
  const { overlays } = useWindow();
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the buttons inside
    <footer onKeyDown={stepSideways}>
      <button type="button" class="button" autofocus={danger} onClick={() => overlays.close()}>
        {dismiss}
      </button>
      <button
        type="submit"
        class={`button ${danger ? "danger" : "primary"}`}
        disabled={disabled}
        aria-disabled={busy}
        autofocus={busy === undefined && !danger}
      >
        {busy ? "Working…" : action}
      </button>
    </footer>
  );
}

export function QuestionDialog({ question, agree }: { question: Question; agree(): void }) {
  const { overlays } = useWindow();
  const { title, warning, body, sections = [], notes = [], action, danger, progress, dismiss } = question;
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
        {progress && <p role="status">{progress}</p>}
        <Buttons action={action} danger={danger} dismiss={dismiss} disabled={Boolean(progress)} />
      </form>
    </Modal>
  );
}

export function TextDialog({ request }: { request: TextRequest }) {
  const { overlays } = useWindow();
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const text = useSignal(request.value ?? "");
  const task = useTask();
  const closing = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => input.current?.select(), []);
  useLayoutEffect(() => () => closing.abort(), [closing]);

  const submit = (event: Event) => {
    event.preventDefault();
    const opened = overlays.current.value;
    void task.run(async () => {
      await request.submit(text.value.trim(), closing.signal);
      if (overlays.current.value === opened) overlays.close();
    });
  };
  const submitOnEnter = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.shiftKey) submit(event);
  };
  const field = {
    ref: input,
    "aria-label": request.label,
    placeholder: request.placeholder,
    spellcheck: false,
    readOnly: task.busy,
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
