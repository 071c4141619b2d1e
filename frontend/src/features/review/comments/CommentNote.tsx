import { Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Comment } from "../../../model/types";
import { useWindow } from "../../../ui/context";
import { IconButton } from "../../../ui/IconButton";
import type { Comments } from "./comments";
import "./comments.css";

interface Props {
  comments: Comments;
  noteKey: string;
  /** The number that its last line has in the diff, if that is there. */
  endLine?: number;
  /** Takes the keyboard back. */
  onDone(): void;
}

/** The lines may have moved, so that they now end at another number. */
export function describeLines(comment: Comment, endLine = comment.endLine): string {
  const startLine = comment.startLine + endLine - comment.endLine;
  const lines = startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`;
  return comment.side === "old" ? `old ${lines}` : lines;
}

/** A comment under its lines: its text, or the box in which it is written. */
export function CommentNote({ comments, noteKey, endLine, onDone }: Props) {
  const comment = comments.list.value.find(({ id }) => id === noteKey);
  if (!comment) return null;
  if (comments.editedId.value === comment.id) return <CommentBox {...{ comments, comment, endLine, onDone }} />;
  const remove = () => {
    onDone();
    comments.remove(comment.id);
  };
  return (
    <div class="comment">
      <button type="button" class="comment-text" title="Edit comment" onClick={() => comments.edit(comment.id)}>
        {comment.text}
      </button>
      <span class="dim">{describeLines(comment, endLine)}</span>
      <IconButton icon={Trash2} name="Delete comment" onClick={remove} />
    </div>
  );
}

/** Gives a function that runs an action at once, or if the pointer is pressed, after its click. */
function useAfterClick(): (action: () => void) => void {
  const waiting = useRef<(() => void)[] | undefined>(undefined);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const release = () => {
      for (const action of waiting.current ?? []) setTimeout(action);
      waiting.current = undefined;
    };
    window.addEventListener("pointerdown", () => (waiting.current ??= []), options);
    // A menu or a drag may keep the release to itself.
    for (const type of ["pointerup", "pointercancel", "contextmenu"]) window.addEventListener(type, release, options);
    return () => stop.abort();
  }, []);
  return (action) => (waiting.current ? waiting.current.push(action) : action());
}

function CommentBox({ comments, comment, endLine, onDone }: Omit<Props, "noteKey"> & { comment: Comment }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const { review } = useWindow();
  const afterClick = useAfterClick();
  useLayoutEffect(() => {
    const field = box.current;
    if (field && field.scrollHeight > field.clientHeight) field.style.height = `${field.scrollHeight}px`;
  }, [comment.text]);
  useLayoutEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const finish = () => {
    onDone();
    comments.finish();
  };
  // Closing moves the rows below the box, and a click on one must end where it began.
  const onBlur = () => {
    if (document.hasFocus()) afterClick(() => comments.editedId.peek() === comment.id && comments.finish());
  };
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation(); // the panel's keys are plain letters
    const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!ends) return;
    event.preventDefault();
    finish();
    if (event.key === "Enter" && event.ctrlKey) void comments.send();
    if (event.key === "Escape" && event.shiftKey) review.leave();
  };
  return (
    <div class="comment comment-box">
      <textarea
        ref={box}
        aria-label={`Comment on ${describeLines(comment, endLine)}`}
        placeholder={`Comment on ${describeLines(comment, endLine)}`}
        rows={2}
        value={comment.text}
        onInput={(event) => comments.type(comment.id, event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      <span class="keys">Enter adds it · Shift Enter starts a new line</span>
    </div>
  );
}
