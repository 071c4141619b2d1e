import { effect, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { TaskRequest } from "../../../model/window/overlays";
import { useHost, useWindow } from "../../../ui/context";
import { Modal } from "../../../ui/Modal";
import { useTask } from "../../../ui/task";
import { mergeInTheWay } from "../merge/waiting";
import { SHELL, TaskForm } from "./form";
import { WorktreeFields } from "./WorktreeFields";
import "./task.css";

/** An Enter this soon after the key that opens the box was meant for an empty one, and not for a text that was left in it. */
const GLANCE_MS = 500;

/** The one way to start an agent: with or without a first prompt, here or in a new worktree. */
export function TaskBox({ request }: { request: TaskRequest }) {
  const host = useHost();
  const win = useWindow();
  const { overlays, drafts } = win;
  const form = useMemo(() => new TaskForm(host, win, request), [host, win, request]);
  const opened = useMemo(() => ({ at: performance.now(), text: drafts.task.peek() }), [drafts]);
  const closing = useMemo(() => new AbortController(), []);
  const earlierFailure = useSignal(request.failure);
  const input = useRef<HTMLTextAreaElement>(null);
  const task = useTask();
  useLayoutEffect(() => {
    // A box that comes back by itself may get keys that were meant for the new tab, and they must not replace its text.
    const { length } = opened.text;
    input.current?.setSelectionRange(request.failure ? length : 0, length);
  }, [request, opened]);
  useLayoutEffect(() => effect(() => form.followTerminal()), [form]);
  useLayoutEffect(() => () => closing.abort(), [closing]);

  const submit = (event: Event) => {
    event.preventDefault();
    earlierFailure.value = undefined;
    void task.run(() => form.start(closing.signal));
  };
  const submitOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.target instanceof HTMLButtonElement) return;
    const isUnseen = form.text !== "" && form.text === opened.text && event.timeStamp - opened.at < GLANCE_MS;
    if (isUnseen) event.preventDefault();
    else submit(event);
  };
  const launchers = form.launchers.value;
  const inWorktree = form.inWorktree.value;
  const merge = task.busy && inWorktree && mergeInTheWay(host, form.workspace?.id);
  const place = (label: string, isWorktree: boolean) => (
    <label>
      <input
        type="radio"
        name="place"
        checked={inWorktree === isWorktree}
        onChange={() => (form.inWorktree.value = isWorktree)}
      />
      {label}
    </label>
  );

  return (
    <Modal label="New task" class="dialog task">
      <form onSubmit={submit} onKeyDown={submitOnEnter} onInput={task.forget}>
        <h2>New task{host.where}</h2>
        <textarea
          ref={input}
          aria-label="Task"
          placeholder="What should the agent do? Leave this empty to only start it."
          spellcheck={false}
          readOnly={task.busy}
          value={form.text}
          onInput={(event) => drafts.setTask(event.currentTarget.value)}
        />
        {form.looksLikeCommand && (
          <label>
            <input
              type="checkbox"
              checked={form.asCommand.value}
              onChange={(event) => (form.asCommand.value = event.currentTarget.checked)}
            />
            Send as a command
            <span class="dim">Otherwise the agent gets it as plain text.</span>
          </label>
        )}
        <div class="task-fields">
          <label for="task-agent">Agent</label>
          <span class="select">
            <select
              id="task-agent"
              title={form.command}
              value={form.command}
              onChange={(event) => (form.chosenCommand.value = event.currentTarget.value)}
            >
              {launchers &&
                [...launchers, SHELL].map(({ name, command }) => (
                  <option key={name} value={command}>
                    {name}
                  </option>
                ))}
            </select>
          </span>
          <div class="task-places" role="radiogroup" aria-label="Where">
            {place("Here", false)}
            {place("In a new worktree", true)}
          </div>
          {launchers?.length === 0 && (
            <p>
              No agent is on your PATH{host.where}. Install one, or save a command in Settings, under{" "}
              {host.name ? "Hosts" : "Agents"}.
            </p>
          )}
          {inWorktree ? (
            <WorktreeFields form={form} busy={task.busy} />
          ) : (
            <p class="dim">It starts in {form.folder}.</p>
          )}
        </div>
        {merge && (
          <p class="dim" role="status">
            {merge.progress}
          </p>
        )}
        {task.failure}
        {earlierFailure.value && (
          <p class="error" role="alert">
            {earlierFailure.value}
          </p>
        )}
        <footer>
          <span class="keys">Shift Enter for a new line</span>
          <button type="button" class="button" onClick={() => overlays.close()}>
            Cancel
          </button>
          <button type="submit" class="button primary" aria-disabled={task.busy}>
            {task.busy ? "Working…" : "Start"}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
