import { count } from "../../model/describe";
import { attentionQueue } from "../../model/mark";
import { useHost, useWindow } from "../../ui/context";
import { keepKeyboard } from "../../ui/IconButton";
import { TerminalDot } from "../../ui/status/Dot";

/** In the active pane's header: the sign that a pane which is not shown, as in a zoomed tab, needs the user, and the way there. */
export function HiddenPanes({ terminalId }: { terminalId: string }) {
  const host = useHost();
  const { selection, views } = useWindow();
  const tab = host.tabOf(terminalId);
  if (!tab?.root.split || !host.isLinked || selection.activeId.value !== terminalId) return null;
  const needing = attentionQueue(
    host.terminalsOf(tab).filter(({ id }) => id !== terminalId && !views.shown.value.has(id)),
  );
  const [first] = needing;
  if (!first) return null;
  const name = `${count(needing.length, "hidden pane")} ${needing.length === 1 ? "needs" : "need"} you`;
  return (
    <button
      type="button"
      class="hidden-panes"
      aria-label={name}
      title={name}
      onMouseDown={keepKeyboard}
      onClick={() => selection.show(first.id)}
    >
      <TerminalDot terminal={first} />
      <span class="clip">{needing.length === 1 ? first.title : count(needing.length, "pane")}</span>
    </button>
  );
}
