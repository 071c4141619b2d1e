import { asSentence } from "../../model/describe";
import type { Diff } from "../../model/types";
import { CommandButton } from "../../ui/CommandButton";
import { Empty } from "../../ui/Empty";
import { keepKeyboard } from "../../ui/IconButton";
import { Keys } from "../../ui/KeyHint";
import { Notice } from "../../ui/Notice";
import { UpdateButton } from "../../ui/UpdateButton";
import { type Action, actions, type Parts } from "./actions";
import { visibleName } from "./visible";

function ActionButton({ parts, action, title }: { parts: Parts; action: Action; title: string }) {
  return (
    <button type="button" class="button" onMouseDown={keepKeyboard} onClick={() => action.run(parts)}>
      {title} <Keys keys={action.keys[0]} />
    </button>
  );
}

/** Takes the place of a diff that is not there, or has no files. */
export function NoChanges({ parts, diff }: { parts: Parts; diff: Diff | undefined }) {
  const { host, subject, feed } = parts;
  const failure = feed.failure.value;
  const showBranch = !subject.turn && subject.since !== "base" && (
    <ActionButton parts={parts} action={actions.base} title="Show the whole branch" />
  );
  if (diff) {
    const isWorking = !subject.turn && host.terminal(subject.terminalId)?.state === "working";
    const text =
      subject.since === "turn" ? "The turn changed no files." : `Nothing has changed since ${visibleName(diff.from)}.`;
    return (
      <Empty title="No changes" text={isWorking ? "The agent is working. Its changes appear here." : text}>
        {showBranch}
      </Empty>
    );
  }
  if (feed.isDaemonOld.value) {
    return (
      <Empty title="The changes cannot be shown" text={failure}>
        <CommandButton id="app.restartDaemon" class="button" />
      </Empty>
    );
  }
  if (!host.isLinked) {
    return <Empty title="The changes cannot be shown" text={`Heed is not connected to ${host.name}.`} />;
  }
  if (failure && feed.isHostOld.value) {
    return (
      <Empty title="The changes cannot be shown" text={failure}>
        <UpdateButton host={host.name} />
      </Empty>
    );
  }
  if (failure && feed.lacksTurn.value) {
    return (
      <Empty title="No turn to show" text={failure}>
        {showBranch}
      </Empty>
    );
  }
  if (failure) {
    return (
      <Empty title="The changes cannot be shown" text={failure}>
        <ActionButton parts={parts} action={actions.update} title="Try again" />
      </Empty>
    );
  }
  return (
    <div class="after-a-moment">
      <Empty title="Comparing…" text="Heed is waiting for git, which takes a while in a large or slow folder." />
    </div>
  );
}

/** What the reader must know about the diff that is shown. They lie below it, so that none moves its lines. */
export function Remarks({ parts, diff }: { parts: Parts; diff: Diff }) {
  const { host, feed } = parts;
  const failure = host.isLinked ? feed.failure.value : `Heed is not connected to ${host.name}.`;
  return (
    <div class="review-remarks">
      {diff.notes.map((note) => (
        <Notice key={note} text={asSentence(note)} />
      ))}
      {failure && <Notice tone="problem" text={`These changes may be out of date. ${failure}`} />}
      {parts.reader?.waiting.value && (
        <Notice text="There are newer changes.">
          <ActionButton parts={parts} action={actions.update} title="Show" />
        </Notice>
      )}
    </div>
  );
}
