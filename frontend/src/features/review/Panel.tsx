import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ReviewSubject } from "../../model/window/review";
import { useHost, useNative, useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { useMenu } from "../../ui/menu";
import { type Action, actions, type Parts } from "./actions";
import { CommentBar } from "./comments/CommentBar";
import { useComments } from "./comments/comments";
import { FileList } from "./FileList";
import { Feed } from "./feed";
import { Header, Summary } from "./Header";
import { handleKey } from "./keys";
import { loadViewer } from "./loadViewer";
import { NoChanges, Remarks } from "./Status";
import type { Reader } from "./viewer/reader";
import "./review.css";

/** One subject's changes. It is made anew for each subject. */
export function Panel({ subject }: { subject: ReviewSubject }) {
  const host = useHost();
  const win = useWindow();
  const { bridge } = useNative();
  const openMenu = useMenu();
  const { review } = win;
  const root = useRef<HTMLDivElement>(null);
  const reader = useSignal<Reader | undefined>(undefined);
  const comments = useComments(subject.terminalId);
  const feed = useMemo(() => new Feed(host, win, subject), []);
  const parts: Parts = { host, win, bridge, subject, feed, comments, reader: reader.value };
  const takeKeyboard = () => root.current?.focus({ preventScroll: true });

  useLayoutEffect(() => {
    const isWantedElsewhere = win.focus.wanted.peek() && !win.focus.isWanted({ kind: "review" });
    if (review.hasKeyboard.peek() && !isWantedElsewhere) takeKeyboard();
    return feed.start();
  }, []);
  useLayoutEffect(() => {
    review.edits = {
      copy: () => actions.copy.run(parts),
      find: () => actions.find.run(parts),
      top: () => actions.top.run(parts),
      bottom: () => actions.bottom.run(parts),
      selectAll: () => parts.reader?.selectFile(),
    };
    return () => (review.edits = undefined);
  });

  const onContextMenu = (event: MouseEvent) => {
    const place = parts.reader?.placeAt(event);
    if (!parts.reader || !place) return;
    const { cursor } = parts.reader;
    if (!(place.line && cursor.lines.includes(place.line))) cursor.set(place);
    // The menu takes the selection with it when it opens.
    const text = parts.reader.selectedText;
    // Later, since a comment's box cannot take the keyboard until the menu has gone.
    const runLater = (action: Action) => setTimeout(() => action.run(parts));
    const item = (action: Action) => ({ label: action.title, keys: action.keys[0], run: () => runLater(action) });
    const copy = { ...item(actions.copy), run: () => bridge.WriteClipboard(text) };
    openMenu(event, [[item(actions.comment), copy], [actions.context, actions.edit].map(item)]);
  };

  const { module: viewer, failure } = loadViewer();
  const diff = parts.reader?.files.diff.value;
  const hasFiles = diff !== undefined && diff.list.length > 0;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it holds the keyboard for the diff, whose rows come and go
    <div
      ref={root}
      class="review-panel"
      tabIndex={-1}
      onKeyDown={(event) => handleKey(event, parts)}
      onPointerDown={() => (comments.refusal.value = "")}
      onContextMenu={onContextMenu}
    >
      <Header parts={parts} />
      {diff && <Summary parts={parts} diff={diff} />}
      <div class="review-body" data-empty={!hasFiles}>
        {hasFiles && parts.reader && review.listsFiles.value && <FileList reader={parts.reader} />}
        {viewer && <viewer.Viewer {...{ subject, feed, comments, reader, takeKeyboard }} />}
        {failure && <Empty title="The viewer did not load" text={failure} />}
        {!hasFiles && !failure && <NoChanges parts={parts} diff={diff} />}
      </div>
      {diff && <Remarks parts={parts} diff={diff} />}
      <CommentBar
        comments={comments}
        endLineOf={(id) => parts.reader?.endLineOf(id)}
        sendKeys={actions.send.keys[0]}
        onDone={takeKeyboard}
      />
    </div>
  );
}
