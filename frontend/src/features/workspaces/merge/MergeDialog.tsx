import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useHost, useWindow } from "../../../ui/context";
import { Modal } from "../../../ui/Modal";
import { MergeFlow } from "./flow";
import { MergeForm } from "./MergeForm";
import { MergeOutcome } from "./MergeOutcome";
import { mergeInTheWay } from "./waiting";
import "./merge.css";

/** An Enter this soon after a list or a failure has appeared was not an answer to it. */
const GLANCE_MS = 500;

/** Shows what a worktree would bring to its target, merges it, and says how that ended. */
export function MergeDialog({ worktree }: { worktree: { id: string; name: string } }) {
  const host = useHost();
  const win = useWindow();
  const flow = useMemo(() => MergeFlow.show(host, win, worktree.id), [host, win, worktree.id]);
  const box = useRef<HTMLDivElement>(null);
  const stage = flow.stage.value;
  useLayoutEffect(() => () => flow.leave(), [flow]);
  useLayoutEffect(() => {
    const first = box.current?.querySelector<HTMLElement>("[data-first]");
    first?.focus();
    if (first instanceof HTMLTextAreaElement && !flow.isMessageTyped) first.select();
  }, [flow, stage.name]);

  const shownAt = useMemo(() => performance.now(), [stage.name]);
  // After a merge, Enter only leads to the question about removing the worktree.
  const isMerged = stage.name === "ended" && !stage.result.failure;
  const dropEarlyEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || isMerged || event.timeStamp - shownAt >= GLANCE_MS) return;
    event.preventDefault();
    event.stopPropagation();
  };

  const title = `Merge ${worktree.name}${host.where}`;
  return (
    <Modal label={title} class="dialog merge" onEscape={() => flow.cancel()}>
      <div ref={box} onKeyDownCapture={dropEarlyEnter}>
        {(stage.name === "looking" || stage.name === "unavailable") && (
          <form>
            <h2>{title}</h2>
            {stage.name === "looking" ? (
              <p class="dim" role="status">
                {mergeInTheWay(host, worktree.id)?.progress ?? "Looking for what would be merged…"}
              </p>
            ) : (
              <p class="error" role="alert">
                {stage.reason}
              </p>
            )}
            <footer>
              <button type="button" class="button" data-first onClick={() => win.overlays.close()}>
                Close
              </button>
            </footer>
          </form>
        )}
        {(stage.name === "asking" || stage.name === "merging") && <MergeForm flow={flow} stage={stage} />}
        {stage.name === "ended" && <MergeOutcome flow={flow} plan={stage.plan} result={stage.result} />}
      </div>
    </Modal>
  );
}
