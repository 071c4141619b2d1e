import { useComputed, useSignalEffect } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { DEFAULT_SHARE, type ReviewSubject } from "../../model/window/review";
import { useWindow } from "../../ui/context";
import { Empty } from "../../ui/Empty";
import { useFocusRequest } from "../../ui/focus";
import { keepKeyboard } from "../../ui/IconButton";
import { lazy } from "../../ui/lazy";
import { OnHost } from "../../ui/OnHost";
import { loadViewer } from "./loadViewer";

const RESIZE_STEP = 0.03;
const KEY_STEPS: Record<string, number> = { ArrowLeft: RESIZE_STEP, ArrowRight: -RESIZE_STEP };

/** The terminal is painted first. */
const LOAD_AHEAD_MS = 200;

const loadPanel = lazy(() => import("./Panel"));

/** The panel's place in the window. This much is always loaded, so that the keyboard leaves the terminal at once. */
export function ReviewAside() {
  const subject = useWindow().review.subject.value;
  useLoadingAhead();
  return subject ? <Aside subject={subject} /> : null;
}

/** The diff library takes memory, so only a window that has shown a turn in a git checkout gets it before it is asked for. */
function useLoadingAhead(): void {
  const { selection } = useWindow();
  const hasTurn = useComputed(() => Boolean(selection.active.value?.checkout));
  useSignalEffect(() => {
    if (!hasTurn.value) return undefined;
    const timer = setTimeout(() => [loadPanel(), loadViewer()], LOAD_AHEAD_MS);
    return () => clearTimeout(timer);
  });
}

function Aside({ subject }: { subject: ReviewSubject }) {
  const { hosts, review, gate } = useWindow();
  const aside = useRef<HTMLElement>(null);
  const takeKeyboard = () => (aside.current?.querySelector<HTMLElement>(".review-panel") ?? aside.current)?.focus();
  useFocusRequest({ kind: "review" }, takeKeyboard);

  useLayoutEffect(() => {
    // A dialog only borrows the keyboard, and so does the body when a row that had it is scrolled away.
    const follow = ({ target }: FocusEvent) => {
      if (!(target instanceof Element) || target.closest("dialog")) return;
      review.hasKeyboard.value = aside.current?.contains(target) === true;
    };
    window.addEventListener("focusin", follow);
    return () => {
      window.removeEventListener("focusin", follow);
      review.hasKeyboard.value = false;
    };
  }, [review]);

  const { module, failure } = loadPanel();
  const { terminalId, since, turn } = subject;
  return (
    <aside
      ref={aside}
      class="review"
      aria-label="Changes"
      tabIndex={-1}
      style={{ "--share": review.share.value }}
      data-review={turn ? undefined : terminalId}
      data-active={review.hasKeyboard.value}
      // Keys here are letters. If a script shows a terminal meanwhile, the next ones must not go to that.
      onKeyDownCapture={({ key }) => gate.usedByPage(key !== "Escape")}
      onKeyDown={({ key }) => !module && key === "Escape" && review.close()}
      onClickCapture={() => review.hasKeyboard.peek() || takeKeyboard()}
    >
      {module && (
        <OnHost key={[terminalId, since, turn].join()} host={subject.host ?? hosts.of(terminalId)}>
          <module.Panel subject={subject} />
        </OnHost>
      )}
      {failure && <Empty title="The panel did not load" text={failure} />}
      <Edge aside={aside} />
    </aside>
  );
}

function Edge({ aside }: { aside: RefObject<HTMLElement> }) {
  const { review } = useWindow();
  const drag = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    const room = aside.current?.parentElement?.getBoundingClientRect();
    if (room && event.currentTarget.hasPointerCapture(event.pointerId)) {
      review.resize((room.right - event.clientX) / room.width);
    }
  };
  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label="Resize the changes"
      aria-orientation="vertical"
      aria-valuenow={Math.round(review.share.value * 100)}
      onMouseDown={keepKeyboard}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onDblClick={() => review.resize(DEFAULT_SHARE)}
      onKeyDown={({ key }) =>
        key === "Escape" ? review.close() : review.resize(review.share.value + (KEY_STEPS[key] ?? 0))
      }
    />
  );
}
