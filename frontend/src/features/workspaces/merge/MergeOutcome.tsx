import { useLayoutEffect, useRef } from "preact/hooks";
import type { MergePlan, MergeResult } from "../../../model/types";
import { useHost, useWindow } from "../../../ui/context";
import { useTask } from "../../../ui/task";
import { removeWorktree } from "../actions";
import type { MergeFlow } from "./flow";
import { Remarks, Rows } from "./parts";

interface Props {
  flow: MergeFlow;
  plan: MergePlan;
  result: MergeResult;
}

export function MergeOutcome(props: Props) {
  return props.result.failure ? <Failed {...props} /> : <Merged {...props} />;
}

function Merged({ plan, result }: Props) {
  const host = useHost();
  const win = useWindow();
  const { workspaceId, name, folder, target, removable } = plan;
  const remove = () =>
    removeWorktree(host, win, { id: workspaceId, name, folder }).catch((error) => win.overlays.fail(error));
  return (
    <form>
      <h2>
        {name} is merged into {target}
        {host.where}
      </h2>
      <div class="merge-body">
        <p class="dim">
          {target} is now at {result.commit}. Nothing was pushed.
        </p>
        <Remarks texts={result.notes} tone="merge-warning" />
      </div>
      <footer>
        <button type="button" class="button" data-first={!removable || undefined} onClick={() => win.overlays.close()}>
          {removable ? "Keep the worktree" : "Close"}
        </button>
        {removable && (
          <button type="button" class="button primary" data-first onClick={remove}>
            Remove worktree…
          </button>
        )}
      </footer>
    </form>
  );
}

/** Close has the keyboard, so that a second Enter sends nothing to the agent. */
function Failed({ flow, plan, result: { failure, notes = [] } }: Props) {
  const host = useHost();
  const { overlays, selection } = useWindow();
  const task = useTask();
  const output = useRef<HTMLPreElement>(null);
  // A hook sums up at its end.
  useLayoutEffect(() => output.current?.scrollTo(0, output.current.scrollHeight), []);
  const agent = host.terminals.value.get(failure?.agentId ?? "");

  const send = (terminalId: string) =>
    task.run(async () => {
      const opened = overlays.current.peek();
      await host.client.sendMessage(terminalId, { text: failure?.forAgent ?? "" });
      if (overlays.current.peek() !== opened) return;
      overlays.close();
      selection.open(terminalId);
    });
  return (
    <form>
      <h2>
        {plan.name} was not merged{host.where}
      </h2>
      <div class="merge-body">
        <p class={failure?.cause === "cancelled" ? undefined : "error"} role="alert">
          {failure?.summary}
        </p>
        {failure?.files && <Rows label="Files" rows={failure.files} />}
        {failure?.output && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by key
          <pre ref={output} class="merge-rows merge-output" tabIndex={0}>
            {failure.output}
          </pre>
        )}
        {notes.length === 0 && <p class="dim">Both checkouts are as they were.</p>}
        <Remarks texts={notes} tone="merge-warning" />
        {task.failure}
      </div>
      <footer>
        <button type="button" class="button" data-first onClick={() => overlays.close()}>
          Close
        </button>
        <button type="button" class="button" onClick={() => flow.look()}>
          Try again…
        </button>
        {agent?.agent && (
          <button type="button" class="button primary" aria-disabled={task.busy} onClick={() => send(agent.id)}>
            Send to {agent.agentName}
          </button>
        )}
      </footer>
    </form>
  );
}
