import { count, shortPath } from "../../../model/describe";
import { useHost, useWindow } from "../../../ui/context";
import { removeWorktree } from "../actions";
import type { MergeFlow, Stage } from "./flow";
import { Remarks, Rows } from "./parts";
import { mergeInTheWay } from "./waiting";

const LETTERS: Record<string, string> = { new: "A", changed: "M", deleted: "D" };

export function MergeForm({ flow, stage }: { flow: MergeFlow; stage: Extract<Stage, { name: "asking" | "merging" }> }) {
  const host = useHost();
  const win = useWindow();
  const { plan } = stage;
  const { name, target, targetFolder, commits, commitCount, uncommitted, uncommittedCount } = plan;
  const busy = stage.name === "merging";
  const first = mergeInTheWay(host, plan.workspaceId);
  const progress = first && first.id !== plan.workspaceId ? first.progress : "Waiting for git and its hooks…";
  const message = flow.message(plan);
  const canMerge = flow.hasWork(plan) && message?.trim() !== "" && !busy;

  const submit = (event: Event) => {
    event.preventDefault();
    if (canMerge) void flow.merge(plan);
  };
  const submitOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    if (!(event.target instanceof HTMLButtonElement)) submit(event);
  };
  const close = () => win.overlays.close();

  if (commitCount + uncommittedCount === 0) {
    const remove = () =>
      removeWorktree(host, win, { id: plan.workspaceId, name, folder: plan.folder }).catch((error) =>
        win.overlays.fail(error),
      );
    return (
      <form>
        <h2>
          {plan.merged ? `${name} is merged into ${target}` : "There is nothing to merge"}
          {host.where}
        </h2>
        <p class="dim">
          {target} has every commit of {name}, and nothing is uncommitted.
        </p>
        <Remarks texts={plan.notes} />
        <footer>
          <button type="button" class="button" data-first onClick={close}>
            Close
          </button>
          {plan.removable && (
            <button type="button" class="button" onClick={remove}>
              Remove worktree…
            </button>
          )}
        </footer>
      </form>
    );
  }

  return (
    <form onSubmit={submit} onKeyDown={submitOnEnter}>
      <h2>
        Merge {name} into {target}
        {host.where}?
      </h2>
      <div class="merge-body">
        {stage.name === "asking" && stage.error && (
          <p class="error" role="alert">
            {stage.error}
          </p>
        )}
        <Remarks texts={plan.warnings} tone="merge-warning" />
        <p class="dim">
          {commitCount > 0 ? count(commitCount, "commit") : "The work"} {commitCount > 1 ? "go" : "goes"} to {target}
          {targetFolder ? `, in ${shortPath(targetFolder, host.home)}` : ", which is not checked out"}. Nothing is
          pushed.
        </p>
        {commitCount > 0 && (
          <Rows label="Commits" rows={commits.map(({ id, subject }) => `${id}  ${subject}`)} total={commitCount} />
        )}
        {uncommittedCount > 0 && (
          <>
            <Choice
              label={`First commit ${count(uncommittedCount, "uncommitted file")}`}
              value={flow.commit}
              disabled={busy}
            />
            <Rows
              label="Uncommitted files"
              rows={uncommitted.map(({ change, path }) => `${LETTERS[change] ?? "M"}  ${path}`)}
              total={uncommittedCount}
            />
          </>
        )}
        <Remarks texts={plan.notes} />
      </div>
      <Choice label="Squash into one commit" value={flow.squash} disabled={busy} />
      {message !== undefined && (
        <textarea
          aria-label="Commit message"
          placeholder="Commit message"
          rows={message.includes("\n") ? 3 : 2}
          spellcheck={false}
          readOnly={busy}
          value={message}
          data-first={!busy || undefined}
          onInput={(event) => flow.type(event.currentTarget.value)}
        />
      )}
      <footer>
        {busy && (
          <>
            <span class="dim" role="status">
              {stage.isCancelled ? "Cancelling…" : progress}
            </span>
            <button type="button" class="button" onClick={close}>
              Hide
            </button>
          </>
        )}
        <button type="button" class="button" onClick={busy ? () => flow.cancel() : close}>
          Cancel
        </button>
        <button type="submit" class="button primary" aria-disabled={!canMerge} data-first>
          {flow.squash.value ? "Squash" : "Merge"}
        </button>
      </footer>
    </form>
  );
}

function Choice({ label, value, disabled }: { label: string; value: { value: boolean }; disabled: boolean }) {
  return (
    <label>
      <input
        type="checkbox"
        checked={value.value}
        disabled={disabled}
        onChange={(event) => (value.value = event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
