import { type Signal, useSignalEffect } from "@preact/signals";
import { render } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ReviewSubject } from "../../../model/window/review";
import { HostContext, useHost, useWindow, WindowContext } from "../../../ui/context";
import { fontStack } from "../../../ui/theme/fonts";
import type { Comments } from "../comments/comments";
import type { Feed } from "../feed";
import { Reader } from "./reader";
import { Slots } from "./Slots";
import type { Place } from "./screen";

const LINE_HEIGHT = 1.5;

interface Props {
  subject: ReviewSubject;
  feed: Feed;
  comments: Comments;
  /** Gets the reader, for the panel's keys and file list. */
  reader: Signal<Reader | undefined>;
  takeKeyboard(): void;
}

/** The diff itself. This module brings in the diff library, while the panel is already asking for the diff. */
export function Viewer({ subject, feed, comments, reader: shared, takeKeyboard }: Props) {
  const host = useHost();
  const win = useWindow();
  const root = useRef<HTMLDivElement>(null);
  const reader = useMemo(() => new Reader(host, win, subject, comments), []);

  const { isDark, current: settings } = win.preferences;
  const sideBySide = settings.reviewSideBySide;
  const fontSize = settings.fontSize - 1;
  const lineHeight = Math.round(fontSize * LINE_HEIGHT);
  useLayoutEffect(() => reader.setLook({ isDark, sideBySide, lineHeight }), [reader, isDark, sideBySide, lineHeight]);

  useLayoutEffect(() => {
    if (!root.current) return;
    const filled = new Map<HTMLElement, string>();
    const fill = (items: { id: string; element: HTMLElement }[]) => {
      for (const [element, id] of filled) {
        if (items.some((item) => item.element === element && item.id === id)) continue;
        render(null, element);
        filled.delete(element);
      }
      for (const { id, element } of items.filter((item) => !filled.has(item.element))) {
        filled.set(element, id);
        // The library owns the element, so each is a root of its own.
        render(
          <WindowContext.Provider value={win}>
            <HostContext.Provider value={host}>
              <Slots {...{ reader, comments, id, element, takeKeyboard }} />
            </HostContext.Provider>
          </WindowContext.Provider>,
          element,
        );
      }
      if (items.length > 0) void reader.files.load(() => reader.screen.drawn);
    };
    reader.screen.view.setSlotCoordinator({
      hasHeaderRenderers: true,
      hasAnnotationRenderer: true,
      hasGutterRenderer: false,
      onSnapshotChange: (snapshot) => fill(snapshot?.items ?? []),
    });
    const stop = reader.start(root.current);
    shared.value = reader;
    return () => {
      stop();
      fill([]);
    };
  }, [reader]);

  useSignalEffect(() => {
    const diff = feed.diff.value;
    if (diff) queueMicrotask(() => reader.offer(diff));
  });

  // The library selects lines by their numbers. A click or a drag in their text does the same.
  const pressed = useRef<Place | undefined>(undefined);
  const onPointerUp = (event: PointerEvent) => {
    const place = reader.placeAt(event);
    const { selected } = reader.cursor;
    const from = event.shiftKey ? selected.peek() : pressed.current;
    const anchor = (event.shiftKey && selected.peek()?.anchor) || from?.line;
    if (event.button !== 0 || !place || !pressed.current) return;
    reader.cursor.set({ ...place, anchor: from?.id === place.id ? anchor : undefined });
  };
  const onPointerDown = (event: PointerEvent) => {
    reader.cursor.letGo();
    pressed.current = reader.placeAt(event);
  };

  return (
    <div
      ref={root}
      class="review-diff"
      style={{
        "--diffs-font-family": fontStack(settings.fontFamily),
        "--diffs-font-size": `${fontSize}px`,
        "--diffs-line-height": `${lineHeight}px`,
      }}
      onWheel={() => reader.cursor.letGo()}
      onPointerDown={onPointerDown}
      onPointerUp={onPointerUp}
    />
  );
}
