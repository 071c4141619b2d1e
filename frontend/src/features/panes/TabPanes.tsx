import { useLayoutEffect, useRef } from "preact/hooks";
import { arrange, type Divider, type Rect, type Side, WHOLE } from "../../model/tree";
import type { Tab } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import { followDrag } from "../../ui/drag/follow";
import type { PaneSlot } from "../../ui/slots";
import { stepDivider, withDividerAt } from "./actions";

const KEY_SIDES: Record<string, Side> = { ArrowLeft: "left", ArrowUp: "up", ArrowRight: "right", ArrowDown: "down" };

const percent = (share: number) => `${share * 100}%`;

function place({ left, top, width, height }: Rect) {
  return { left: percent(left), top: percent(top), width: percent(width), height: percent(height) };
}

/** Where its panes have no room, a tab shows the active one alone, as if it were zoomed. */
export function TabPanes({ tab, renderPane }: PaneSlot & { tab: Tab }) {
  const host = useHost();
  const { selection, paneRoom } = useWindow();
  const room = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = room.current;
    if (!element) return;
    const measure = () => (paneRoom.pixels.value = { right: element.clientWidth, down: element.clientHeight });
    const resizes = new ResizeObserver(measure);
    resizes.observe(element);
    measure();
    return () => resizes.disconnect();
  }, [paneRoom]);

  // An element loses the keyboard when it changes places with another.
  const focused = document.activeElement;
  useLayoutEffect(() => {
    const hasLostIt = document.activeElement === document.body && room.current?.contains(focused);
    if (hasLostIt && focused instanceof HTMLElement) focused.focus();
  });

  const { panes, dividers } =
    tab.zoomed || !paneRoom.holds(tab.root)
      ? { panes: [{ id: selection.activeIn(tab), rect: WHOLE }], dividers: [] }
      : arrange(paneRoom.fit(tab.root));
  return (
    <div class="panes" ref={room}>
      {panes.map(({ id, rect }) => {
        const terminal = host.terminal(id);
        return (
          <div key={id} class="pane-place" style={place(rect)}>
            {terminal && renderPane(terminal)}
          </div>
        );
      })}
      {dividers.map((divider) => (
        <DividerHandle key={divider.path} tab={tab} divider={divider} />
      ))}
    </div>
  );
}

function DividerHandle({ tab, divider: { path, split, ratio, rect } }: { tab: Tab; divider: Divider }) {
  const host = useHost();
  const { paneRoom } = useWindow();
  const upright = split === "right";
  const at = (to: number) => ({ root: withDividerAt(paneRoom, tab.root, path, to) });

  const drag = (start: PointerEvent & { currentTarget: HTMLElement }) => {
    const room = start.currentTarget.parentElement?.getBoundingClientRect();
    if (!room) return;
    let share = ratio;
    let withdraw = () => {};
    const move = ({ clientX, clientY }: PointerEvent) => {
      share = upright
        ? ((clientX - room.left) / room.width - rect.left) / rect.width
        : ((clientY - room.top) / room.height - rect.top) / rect.height;
      withdraw = host.preview(tab.id, at(share));
    };
    const end = (isDropped: boolean) => (isDropped ? void host.rearrange(tab.id, at(share)) : withdraw());
    followDrag(start, split, { move, end }, 2);
  };

  return (
    <hr
      class="divider"
      tabIndex={0}
      aria-label="Resize panes"
      aria-orientation={upright ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(ratio * 100)}
      style={
        upright
          ? { left: percent(rect.left + rect.width * ratio), top: percent(rect.top), height: percent(rect.height) }
          : { top: percent(rect.top + rect.height * ratio), left: percent(rect.left), width: percent(rect.width) }
      }
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={drag}
      onDblClick={() => host.rearrange(tab.id, at(0.5))}
      onKeyDown={({ key }) => KEY_SIDES[key] && stepDivider(host, paneRoom, tab.id, path, KEY_SIDES[key])}
    />
  );
}
