import { addFolder } from "../features/workspaces/actions";
import { linkMenu } from "../model/actions/hosts";
import { newTab } from "../model/actions/tabs";
import type { Host } from "../model/host/host";
import type { Choice, Menu } from "../model/window/overlays";
import type { WindowState } from "../model/window/state";
import type { NativeDialogs } from "./input/dialogs";
import { openSettings } from "./navigation";

async function addFolderOn(host: Host, win: WindowState): Promise<void> {
  await addFolder(host, win, await win.overlays.pickFolder(host.name));
}

/** Asks where, if more than one machine can be reached. The active terminal's comes first. */
export async function addWorkspace(win: WindowState, dialogs: NativeDialogs): Promise<void> {
  const { hosts, selection, overlays } = win;
  const places = [...new Set([selection.host.value, ...hosts.all.value])].filter((host) => host.isLinked);
  const choices = places.map((host) => ({ label: host.name || "This machine", value: host }));
  const host = choices.length > 1 ? await overlays.pick("Add a workspace on", choices) : hosts.local;
  if (host === hosts.local) await addFolder(host, win, await dialogs.pickFolder());
  else if (host) await addFolderOn(host, win);
}

export function hostMenu(host: Host, win: WindowState): Menu {
  const [linking = [], ...rest] = linkMenu(host, win);
  const starting = [
    { label: "New terminal", run: () => newTab(host, win) },
    { label: "Add a workspace…", run: () => addFolderOn(host, win) },
  ];
  const showSettings = () => openSettings(win, `Hosts/${host.name}`);
  return [host.isLinked ? starting : [], [...linking, { label: "Settings", run: showSettings }], ...rest];
}

/** Every host's menu, for the palette, and the way to a local terminal from a host's tab. */
export function hostChoices(win: WindowState): Choice<() => unknown>[] {
  const { local, remote } = win.hosts;
  const here = {
    label: "New terminal on this machine",
    alsoCalled: "new local terminal",
    value: () => newTab(local, win),
  };
  const menus = remote.value.flatMap((host) =>
    hostMenu(host, win)
      .flat()
      .map(({ label, run }) => ({ label, detail: host.name, alsoCalled: "host", value: run })),
  );
  return win.selection.host.value === local ? menus : [here, ...menus];
}
