import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { newTab } from "../../model/actions/tabs";
import { messageOf } from "../../model/host/client";
import type { HostSetup, SetupAction, SetupStep, StepKind } from "../../model/types";
import { useHosts, useWindow } from "../../ui/context";
import { stepSideways } from "../../ui/Dialogs";
import { AddFields } from "./AddFields";
import { Conversation } from "./conversation";
import { useHasteGuard } from "./haste";
import { NewHost } from "./newHost";
import { Failure, Progress, Question, Said } from "./Steps";

const OUTCOMES: Record<SetupAction, string> = { add: "is added", connect: "is connected", update: "is up to date" };
const SUBMITS: Partial<Record<StepKind, string>> = {
  ask: "Answer",
  secret: "Answer",
  confirm: "Go ahead",
  failed: "Try again",
};

interface Props {
  title: string;
  action: SetupAction;
  name: string;
}

/** Only the user closes it. If it closed by itself, a password that was typed a moment later would reach a terminal. */
export function SetupForm({ title, action, name }: Props) {
  const hosts = useHosts();
  const win = useWindow();
  const fields = useMemo(() => new NewHost(hosts.remote.peek().flatMap((host) => host.link.peek() ?? [])), [hosts]);
  const begin = (setup: HostSetup) => new Conversation(hosts.local.client.socket("host-setup"), setup);
  const conversation = useSignal(useMemo(() => (action === "add" ? undefined : begin({ action, name })), []));
  const fault = useSignal("");
  const current = conversation.value;
  useLayoutEffect(() => () => current?.hangUp(), [current]);

  const step = current?.step.value;
  const isFilling = action === "add" && (!step || step.kind === "failed");
  const start = () => {
    try {
      conversation.value = begin(action === "add" ? fields.setup : { action, name });
      fault.value = "";
    } catch (cause) {
      fault.value = messageOf(cause);
    }
  };

  const hostName = current?.setup.name ?? name;
  const host = hosts.named(hostName);
  const needsTerminal = step?.kind === "done" && host?.isConnected && host.tabs.value.length === 0;
  const submit = (form: HTMLFormElement) => {
    if (!step || step.kind === "failed") return start();
    if (step.kind === "progress") return;
    if (step.kind !== "done") return current?.answer(step, form.querySelector("input")?.value);
    win.overlays.close();
    if (needsTerminal) void newTab(host, win);
  };

  const said = current?.said.value ?? "";
  const failure = fault.value || (step?.kind === "failed" && step.text);
  return (
    <Stage
      key={step?.kind === "progress" ? "progress" : (step ?? "filling")}
      step={step}
      action={step ? (needsTerminal ? "Open a terminal there" : SUBMITS[step.kind]) : "Add"}
      submit={submit}
    >
      <h2>{action === "add" && !isFilling ? `Add ${hostName}` : title}</h2>
      <div class="host-body" onInput={() => (fault.value = "")}>
        {isFilling && <AddFields form={fields} />}
        {!failure && step?.kind !== "done" && <Said text={said} />}
        {(step?.kind === "ask" || step?.kind === "secret") && <Question step={step} />}
        {step?.kind === "confirm" && <p class="host-text">{step.text}</p>}
        {step?.kind === "progress" && <Progress step={step} />}
        {step?.kind === "done" && (
          <p class="host-text" role="status">
            {`${hostName} ${OUTCOMES[action]}.\n${step.text}`.trim()}
          </p>
        )}
        {failure && <Failure text={failure} name={hostName} said={fault.value ? "" : said} />}
      </div>
    </Stage>
  );
}

function firstControl(form: HTMLElement, kind: StepKind | undefined): HTMLElement | null {
  const field = form.querySelector<HTMLElement>("input:enabled");
  // In the host's field, one more try at a password would be looked up as an address.
  if (kind === "progress" || (kind === "failed" && field)) return form;
  // Heed's own question may be about ending programs, so there Cancel has the keyboard.
  return field ?? form.querySelector(kind === "confirm" ? "footer button" : "footer button:last-child");
}

interface StageProps {
  step: SetupStep | undefined;
  action: string | undefined;
  submit(form: HTMLFormElement): void;
  children: ComponentChildren;
}

/** Each step is a new form, so that no answer, and no second click, is left over for the next. */
function Stage({ step, action, submit, children }: StageProps) {
  const { overlays } = useWindow();
  const form = useRef<HTMLFormElement>(null);
  const dropHaste = useHasteGuard();
  const kind = step?.kind;
  useLayoutEffect(() => {
    // After the rest of this render, in which the dialog may still be opening.
    queueMicrotask(() => form.current && firstControl(form.current, kind)?.focus());
  }, [kind, action]);

  const onSubmit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    submit(event.currentTarget);
  };
  return (
    <form ref={form} tabIndex={-1} data-step={kind} onSubmit={onSubmit} onKeyDownCapture={dropHaste}>
      {children}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the buttons inside */}
      <footer onKeyDown={stepSideways}>
        <button type="button" class="button" onClick={() => overlays.close()}>
          {kind === "done" || kind === "failed" ? "Close" : "Cancel"}
        </button>
        {action && (
          <button type="submit" class="button primary">
            {action}
          </button>
        )}
      </footer>
    </form>
  );
}
