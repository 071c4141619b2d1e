import { CUSTOM_HEADER_SLOT_ID, getLineAnnotationName } from "@pierre/diffs";
import { ChevronDown, ChevronRight, SquareArrowOutUpRight } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { IconButton, keepKeyboard } from "../../../ui/IconButton";
import { LineCounts } from "../../../ui/status/LineCounts";
import { CommentNote } from "../comments/CommentNote";
import type { Comments } from "../comments/comments";
import { FileName } from "../FileName";
import { hasLines } from "../facts";
import { endsWithPatch } from "./content";
import type { Entry } from "./files";
import { annotationOf, type Reader } from "./reader";

interface Props {
  reader: Reader;
  comments: Comments;
  id: string;
  /** The library's element for the file. */
  element: HTMLElement;
  takeKeyboard(): void;
}

/** What the page puts into one file of the diff: its header, what is unusual about it, and its comments. */
export function Slots({ reader, comments, id, element, takeKeyboard }: Props) {
  const entry = reader.files.get(id);
  const isRemark = entry?.content?.isRemark ?? true;
  useLayoutEffect(() => void element.toggleAttribute("data-remark", isRemark), [element, isRemark]);
  const hasEnded = entry?.content !== undefined && endsWithPatch(entry.content.diff);
  useLayoutEffect(() => void element.toggleAttribute("data-ended", hasEnded), [element, hasEnded]);
  if (!entry) return null;
  const facts = entry.content?.facts.join(" ");
  return (
    <>
      <FileHeader {...{ reader, entry, takeKeyboard }} />
      {facts && (
        <p slot={getLineAnnotationName(annotationOf({}))} class="review-facts dim">
          {facts}
        </p>
      )}
      {reader.notes.value.get(id)?.map((placed) => (
        <div key={placed.note.key} slot={getLineAnnotationName(annotationOf(placed))} class="review-note">
          {!placed.line && <pre class="review-quote dim">{placed.note.quote}</pre>}
          <CommentNote
            comments={comments}
            noteKey={placed.note.key}
            endLine={placed.line?.[placed.note.side]}
            onDone={takeKeyboard}
          />
        </div>
      ))}
    </>
  );
}

function FileHeader({ reader, entry, takeKeyboard }: Pick<Props, "reader" | "takeKeyboard"> & { entry: Entry }) {
  const { id, file, folded, viewed, content } = entry;
  const selected = reader.cursor.selected.value;
  // Neither the checkbox nor a comment's box that is folded away may keep the keyboard.
  const fromPanel = (action: () => unknown) => () => {
    takeKeyboard();
    return action();
  };
  const Chevron = folded ? ChevronRight : ChevronDown;
  return (
    <div slot={CUSTOM_HEADER_SLOT_ID} class="review-file" data-selected={selected?.id === id && !selected.line}>
      <button
        type="button"
        class="review-file-title"
        tabIndex={-1}
        aria-expanded={!folded}
        onMouseDown={keepKeyboard}
        onClick={fromPanel(() => reader.toggleFolded(entry))}
      >
        <Chevron size={13} />
        <FileName path={file.path} />
        {file.change !== "modified" && <span class="dim">{file.change}</span>}
        <LineCounts added={file.added} removed={file.removed} />
      </button>
      {content?.isRemark && hasLines(file) && (
        <button
          type="button"
          class="button"
          tabIndex={-1}
          onMouseDown={keepKeyboard}
          onClick={() => reader.files.open(entry)}
        >
          Show
        </button>
      )}
      {file.change !== "deleted" && (
        <IconButton
          icon={SquareArrowOutUpRight}
          name="Open in the editor"
          tooltip="Open in the editor (O)"
          tabIndex={-1}
          onClick={() => reader.openInEditor(selected?.id === id ? selected : { id })}
        />
      )}
      <label class="dim" title="Mark as viewed (V)">
        <input type="checkbox" tabIndex={-1} checked={viewed} onChange={fromPanel(() => reader.toggleViewed(entry))} />
        Viewed
      </label>
    </div>
  );
}
