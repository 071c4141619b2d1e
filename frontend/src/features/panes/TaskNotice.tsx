import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Message, ReasonNoPromptBox, type Terminal } from "../../model/types";
import { useHost, useNative, useWindow } from "../../ui/context";
import { Notice } from "../../ui/Notice";

function isOpen({ first, receipt, reason, dismissed }: Message): boolean {
  const hasFailed = receipt === "failed" && !reason.startsWith("cancelled") && !dismissed;
  return Boolean(first) && (receipt === "parked" || hasFailed);
}

/** The terminal's task, while it waits or has failed. */
function useOpenTask({ id, parked, agent, turn }: Terminal): Message | undefined {
  const host = useHost();
  const task = useSignal<Message | undefined>(undefined);
  const mayHaveOne = host.isConnected && (parked > 0 || (Boolean(agent) && turn === 0) || task.value !== undefined);
  const changed = host.changedMessage.value;
  useEffect(() => {
    if (!mayHaveOne) return undefined;
    let latest = true;
    const show = (messages: Message[]) => {
      if (latest) task.value = messages.find(isOpen);
    };
    void host.client
      .messages(id)
      .then(show)
      .catch(() => {}); // the terminal may just have closed
    return () => (latest = false);
  }, [host, id, mayHaveOne, changed, task]);
  return task.value?.terminalId === id ? task.value : undefined;
}

function describe({ receipt, reason }: Message, { running }: Terminal): string {
  if (receipt === "failed") return `The task may not have reached the agent: ${reason}.`;
  if (!running) return "The task waits, since no agent is running. It goes to the next one that you start here.";
  return reason ? `The task waits: ${reason}.` : "The task goes to the agent as soon as that is ready.";
}

/** Shows what a task's text waits for, so that it is never sent or lost unseen. */
export function TaskNotice({ terminal }: { terminal: Terminal }) {
  const { client } = useHost();
  const { overlays } = useWindow();
  const { bridge } = useNative();
  const task = useOpenTask(terminal);
  if (!task) return null;
  const isParked = task.receipt === "parked";
  const canBeReleased = task.awaitsUser || task.reason === ReasonNoPromptBox;
  const copy = async () => {
    await bridge.WriteClipboard((await client.message(task.id)).text);
    overlays.say("The task's text is copied.");
  };
  return (
    <Notice
      tone={isParked ? "quiet" : "problem"}
      text={describe(task, terminal)}
      onDismiss={isParked ? undefined : () => client.dismissMessage(task.id)}
    >
      {isParked && canBeReleased && (
        <button type="button" class="button" onClick={() => client.releaseMessage(task.id)}>
          Send now
        </button>
      )}
      <button type="button" class="button" title={task.text} onClick={copy}>
        Copy the text
      </button>
      {isParked && (
        <button type="button" class="button" onClick={() => client.cancelMessage(task.id)}>
          Cancel the task
        </button>
      )}
    </Notice>
  );
}
