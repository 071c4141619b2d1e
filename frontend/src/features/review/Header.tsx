import { CheckCheck, Columns2, Keyboard, List, type LucideIcon, X } from "lucide-preact";
import { count } from "../../model/describe";
import type { Diff, Since } from "../../model/types";
import { useCommands } from "../../ui/context";
import { IconButton, keepKeyboard } from "../../ui/IconButton";
import { LineCounts } from "../../ui/status/LineCounts";
import { type Action, actions, type Parts, SCOPES } from "./actions";
import { visibleName } from "./visible";

function tooltipOf({ title, keys }: Action): string {
  return `${title} (${keys[0]})`;
}

/** Which changes are shown, and how. */
export function Header({ parts }: { parts: Parts }) {
  const { subject, win } = parts;
  const tool = (action: Action, icon: LucideIcon, pressed?: boolean) => (
    <IconButton
      icon={icon}
      name={action.title}
      tooltip={tooltipOf(action)}
      pressed={pressed}
      onClick={() => action.run(parts)}
    />
  );
  const scope = (since: Since) => (
    <button
      key={since}
      type="button"
      class="clip"
      title={tooltipOf(actions[since])}
      aria-pressed={since === subject.since}
      onMouseDown={keepKeyboard}
      onClick={() => actions[since].run(parts)}
    >
      {SCOPES[since]}
    </button>
  );
  return (
    <header class="review-header">
      {subject.turn ? (
        <h2 class="clip">
          {visibleName(subject.title || "An earlier turn")}
          {parts.host.where}
        </h2>
      ) : (
        <div class="review-scopes">{(Object.keys(SCOPES) as Since[]).map(scope)}</div>
      )}
      {tool(actions.list, List, win.review.listsFiles.value)}
      {tool(actions.sideBySide, Columns2, win.preferences.current.reviewSideBySide)}
      {tool(actions.keys, Keyboard)}
      <IconButton icon={X} name="Close the changes" tooltip="Close (Esc)" onClick={() => win.review.close()} />
    </header>
  );
}

/** What the diff adds up to, and what can be done with it as a whole. */
export function Summary({ parts, diff }: { parts: Parts; diff: Diff }) {
  const merge = useCommands().find("workspace.merge");
  const { turn } = parts.subject;
  const viewed = parts.reader?.files.entries.value.filter((entry) => entry.viewed).length;
  const files = count(diff.files, "file");
  const start = turn
    ? new Date(parts.host.localTime(turn)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })
    : diff.from;
  const canMerge = !turn && merge?.isAvailable;
  if (diff.files === 0 && !canMerge) return null;
  return (
    <div class="review-summary">
      <span>{viewed ? `${viewed} of ${files} viewed` : files}</span>
      <LineCounts added={diff.added} removed={diff.removed} />
      <span class="review-from clip dim" title={start}>
        {start && `since ${visibleName(start)}`}
      </span>
      {!turn && diff.files > 0 && (
        <button
          type="button"
          class="button review-mark"
          title={tooltipOf(actions.review)}
          aria-label={actions.review.title}
          onMouseDown={keepKeyboard}
          onClick={() => actions.review.run(parts)}
        >
          <CheckCheck size={13} /> <span>{actions.review.title}</span>
        </button>
      )}
      {canMerge && (
        <button type="button" class="button" title={merge.keys} onMouseDown={keepKeyboard} onClick={() => merge.run()}>
          Merge
        </button>
      )}
    </div>
  );
}
