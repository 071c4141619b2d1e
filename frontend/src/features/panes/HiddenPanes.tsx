import { count } from "../../model/describe";
import { attentionQueue } from "../../model/mark";
import { useHost, useWindow } from "../../ui/context";
import { keepKeyboard } from "../../ui/IconButton";
import { TerminalDot } from "../../ui/status/Dot";

/** In the header of a zoomed pane: the sign that another pane of its tab needs the user, and the way there. */
export function HiddenPanes({ terminalId }: { terminalId: string }) {
  const host = useHost();
  const { selection } = useWindow();
  const tab = host.tabOf(terminalId);
  if (!tab?.zoomed || !host.isLinked) return null;
  const needing = attentionQueue(host.terminalsOf(tab).filter(({ id }) => id !== terminalId));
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
