import type { Host } from "../host/host";
import type { Edited, FileLocation, HostEdit } from "../types";
import type { WindowState } from "../window/state";

/** Opens a file that a terminal names. A host may not move the keyboard, so the page selects an editor's pane there. */
export async function editFile(host: Host, win: WindowState, terminalId: string, file: FileLocation): Promise<void> {
  if (!host.name) return host.client.edit(terminalId, file);
  const { hosts, selection } = win;
  const from = selection.activeId.peek();
  const request: HostEdit = { ...file, terminalId };
  const edited = await hosts.local.client.call<Edited>("POST", `hosts/${encodeURIComponent(host.name)}/edit`, request);
  const id = edited.terminalId;
  if (id && (hosts.ownerOf(id) ?? host) === host && selection.activeId.peek() === from) selection.open(id);
}
