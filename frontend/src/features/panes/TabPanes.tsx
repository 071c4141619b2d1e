import { arrange, type Divider, type Rect, WHOLE, withRatio } from "../../model/tree";
import type { Tab } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";
import type { PaneSlot } from "../../ui/slots";
import { RESIZE_STEP } from "./actions";

const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const percent = (share: number) => `${share * 100}%`;

function place({ left, top, width, height }: Rect) {
  return { left: percent(left), top: percent(top), width: percent(width), height: percent(height) };
}

export function TabPanes({ tab, renderPane }: PaneSlot & { tab: Tab }) {
  const host = useHost();
  const { selection } = useWindow();
  const { panes, dividers } = tab.zoomed
    ? { panes: [{ id: selection.activeIn(tab), rect: WHOLE }], dividers: [] }
    : arrange(tab.root);
  return (
    <div class="panes">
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
  const { selection } = useWindow();
  const upright = split === "right";
  const at = (to: number) => ({ root: withRatio(tab.root, path, to) });

  const drag = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    const room = event.currentTarget.parentElement?.getBoundingClientRect();
    if (!room || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const share = upright
      ? ((event.clientX - room.left) / room.width - rect.left) / rect.width
      : ((event.clientY - room.top) / room.height - rect.top) / rect.height;
    host.preview(tab.id, at(share));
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
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onPointerUp={() => host.rearrange(tab.id, { root: selection.activeTab.value?.root ?? tab.root })}
      onDblClick={() => host.rearrange(tab.id, at(0.5))}
      onKeyDown={({ key }) => KEY_STEPS[key] && host.rearrange(tab.id, at(ratio + KEY_STEPS[key] * RESIZE_STEP))}
    />
  );
}
