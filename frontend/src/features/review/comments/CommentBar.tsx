import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp, Trash2, X } from "lucide-preact";
import { asSentence, count } from "../../../model/describe";
import type { Comment, Message } from "../../../model/types";
import { useHost } from "../../../ui/context";
import { IconButton, keepKeyboard } from "../../../ui/IconButton";
import { Keys } from "../../../ui/KeyHint";
import { useTask } from "../../../ui/task";
import { describeLines } from "./CommentNote";
import type { Comments } from "./comments";
import "./comments.css";

interface Props {
  comments: Comments;
  /** The number that a comment's last line has in the diff, if that is there. */
  endLineOf(id: string): number | undefined;
  /** The panel's key for sending. */
  sendKeys?: string;
  /** Takes the keyboard back. */
  onDone(): void;
}

/** The panel's foot: the comments that Send would give the agent, also those outside this diff, and how the last ones fared. */
export function CommentBar({ comments, endLineOf, sendKeys, onDone }: Props) {
  const terminal = useHost().terminal(comments.terminalId);
  const isListed = useSignal(false);
  const { written } = comments;
  const sent = comments.sent.value;
  const failure = comments.failure.value;
  const refusal = comments.refusal.value;
  if (written.length === 0 && !sent && !failure && !refusal) return null;
  const thenLeave = (action: () => unknown) => () => {
    onDone();
    action();
  };
  const Chevron = isListed.value ? ChevronDown : ChevronUp;
  return (
    <section class="comment-bar" aria-label="Comments">
      {isListed.value && (
        <ul>
          {written.map((comment) => (
            <ListedComment
              key={comment.id}
              comment={comment}
              endLine={endLineOf(comment.id)}
              remove={thenLeave(() => comments.remove(comment.id))}
            />
          ))}
        </ul>
      )}
      {refusal && (
        <div>
          <p class="error" role="alert">
            {refusal} Press Esc to go on.
          </p>
        </div>
      )}
      {failure && (
        <div>
          <p class="error" role="alert">
            {asSentence(failure)}
          </p>
          <IconButton icon={X} name="Dismiss" onClick={thenLeave(() => (comments.failure.value = ""))} />
        </div>
      )}
      {sent && <Receipt message={sent} dismiss={thenLeave(() => (comments.sent.value = undefined))} />}
      {written.length > 0 && (
        <div>
          <button
            type="button"
            class="comment-count"
            aria-expanded={isListed.value}
            onMouseDown={keepKeyboard}
            onClick={() => (isListed.value = !isListed.value)}
          >
            {count(written.length, "comment")} <Chevron size={13} />
          </button>
          <button
            type="button"
            class="button primary"
            aria-disabled={comments.sending.value}
            onMouseDown={keepKeyboard}
            onClick={thenLeave(() => comments.send())}
          >
            Send to {terminal?.agentName || "the agent"} <Keys keys={sendKeys} />
          </button>
        </div>
      )}
    </section>
  );
}

function ListedComment({ comment, endLine, remove }: { comment: Comment; endLine?: number; remove(): void }) {
  const lines = endLine ? describeLines(comment, endLine) : `${describeLines(comment)} when written`;
  return (
    <li>
      <p>
        <bdi class="dim clip">{`${comment.path}, ${lines}`}</bdi>
        <span class="clip">{comment.text}</span>
      </p>
      <IconButton icon={Trash2} name="Delete comment" onClick={remove} />
    </li>
  );
}

function describeReceipt({ receipt, reason }: Message): string {
  if (receipt === "parked") return `The comments are parked${reason && `: ${reason}`}.`;
  return receipt === "failed" ? `The comments were not sent: ${reason}.` : "The comments were sent.";
}

function Receipt({ message, dismiss }: { message: Message; dismiss(): void }) {
  const { client } = useHost();
  const task = useTask();
  const action = (title: string, request: (id: string) => Promise<unknown>) => (
    <button type="button" class="button" onMouseDown={keepKeyboard} onClick={() => task.run(() => request(message.id))}>
      {title}
    </button>
  );
  return (
    <div>
      {task.failure || (
        <p class={message.receipt === "failed" ? "error" : "dim"} role="status">
          {describeReceipt(message)}
        </p>
      )}
      {message.awaitsUser && action("Send now", client.releaseMessage)}
      {message.receipt === "parked" && action("Take back", client.cancelMessage)}
      <IconButton icon={X} name="Dismiss" onClick={dismiss} />
    </div>
  );
}
