import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useWindow } from "../../ui/context";
import { followDrag } from "../../ui/drag/follow";
import { MIN_WIDTH, shownWidth, stepWidth, widest, withinBounds } from "./width";

/** Less than for a tab, so that the edge can be moved a little. */
const DRAG_THRESHOLD = 2;

/** The sidebar's right edge, which sets its width. */
export function Edge({ nav }: { nav: RefObject<HTMLElement> }) {
  const { sidebar } = useWindow();
  const [, setWindowWidth] = useState(innerWidth);
  useLayoutEffect(() => {
    const follow = () => setWindowWidth(innerWidth);
    addEventListener("resize", follow);
    return () => removeEventListener("resize", follow);
  }, []);
  const width = shownWidth(sidebar);
  // Set from here, so that a drag draws no row again.
  useLayoutEffect(() => nav.current?.style.setProperty("--width", `${width}px`), [nav, width]);

  const onPointerDown = (start: PointerEvent) => {
    const chosen = sidebar.width.value;
    const move = ({ clientX }: PointerEvent) => (sidebar.width.value = withinBounds(width + clientX - start.clientX));
    const end = (isDropped: boolean) => sidebar.resize(isDropped ? sidebar.width.value : chosen);
    followDrag(start, "right", { move, end }, DRAG_THRESHOLD);
  };
  const keys: Record<string, () => void> = {
    ArrowLeft: () => stepWidth(sidebar, -1),
    ArrowRight: () => stepWidth(sidebar, 1),
    Home: () => sidebar.resize(MIN_WIDTH),
    End: () => sidebar.resize(widest()),
    Enter: () => sidebar.resize(0),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const act = keys[event.key];
    if (!act) return;
    event.stopPropagation();
    act();
  };

  return (
    <hr
      class="sidebar-edge"
      tabIndex={0}
      aria-label="Resize the sidebar"
      aria-orientation="vertical"
      aria-valuemin={MIN_WIDTH}
      aria-valuemax={widest()}
      aria-valuenow={width}
      onPointerDown={onPointerDown}
      onDblClick={() => sidebar.resize(0)}
      onKeyDown={onKeyDown}
    />
  );
}
