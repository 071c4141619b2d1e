import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWindow } from "../../ui/context";
import { MIN_WIDTH, shownWidth, stepWidth, widest, withinBounds } from "./width";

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

  const grip = useRef<{ x: number; width: number }>();
  const onPointerDown = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = { x: event.clientX, width };
  };
  const onPointerMove = ({ clientX }: PointerEvent) => {
    if (grip.current) sidebar.width.value = withinBounds(grip.current.width + clientX - grip.current.x);
  };
  const letGo = () => {
    if (grip.current && grip.current.width !== shownWidth(sidebar)) sidebar.resize(sidebar.width.value);
    grip.current = undefined;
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
      onPointerMove={onPointerMove}
      onPointerUp={letGo}
      onPointerCancel={letGo}
      onDblClick={() => sidebar.resize(0)}
      onKeyDown={onKeyDown}
    />
  );
}
