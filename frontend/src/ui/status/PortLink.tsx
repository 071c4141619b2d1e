import { addressOf, pickPort, portsOf } from "../../model/actions/ports";
import type { Terminal } from "../../model/types";
import { useNative, useWindow } from "../context";

/** The first port on which a terminal's programs listen. The keyboard has a command for what a click on it does. */
export function PortLink({ terminal }: { terminal: Terminal }) {
  const win = useWindow();
  const { bridge } = useNative();
  const host = win.hosts.of(terminal.id);
  const ports = portsOf(terminal);
  if (!ports[0] || !host.isLinked) return null;
  const keepFromRow = (event: Event) => event.stopPropagation();
  const open = (event: MouseEvent) => {
    keepFromRow(event);
    return event.detail < 2 && pickPort(host, win, terminal, (url) => bridge.OpenURL(url));
  };
  return (
    // biome-ignore lint/a11y: it lies inside a row's button, which can hold no other
    <span
      class="badge port"
      title={`Open ${ports.map(addressOf).join(", ")}${host.where}`}
      onClick={open}
      onDblClick={keepFromRow}
    >
      :{ports[0].port}
      {ports.length > 1 && ` +${ports.length - 1}`}
    </span>
  );
}
