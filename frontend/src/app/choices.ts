import { settingsChoices } from "../features/settings/contents";
import { fullWorkspaceMenu, otherWorktreeMenu, otherWorktrees } from "../features/workspaces/worktrees";
import { joinDotted } from "../model/describe";
import type { Choice, Menu } from "../model/window/overlays";
import type { WindowState } from "../model/window/state";
import { hostChoices } from "./hosts";
import { openSettings } from "./navigation";

type Action = Choice<() => unknown>;

function itemsOf(menu: Menu, detail: string): Action[] {
  return menu.flat().map(({ label, run }) => ({ label, detail, onRequest: true, value: run }));
}

/** The menu of every workspace and worktree. Among items of one name, that of the selected tab's workspace comes first. */
function workspaceChoices(win: WindowState): Action[] {
  const selected = win.selection.activeTab.value?.workspaceId;
  const menus = win.hosts.linked.value.flatMap((host) => [
    ...host.workspaces.value.map((one) => ({ host, one, menu: fullWorkspaceMenu(host, win, one) })),
    ...otherWorktrees(host).map((one) => ({ host, one, menu: otherWorktreeMenu(host, win, one) })),
  ]);
  return menus
    .sort((a, b) => Number(b.one.id === selected) - Number(a.one.id === selected))
    .flatMap(({ host, one, menu }) => itemsOf(menu, joinDotted(host.name, one.name)));
}

/** What the palette offers besides tabs and commands. */
export function moreChoices(win: WindowState, mac: boolean): Action[] {
  const settings = settingsChoices(win.hosts.remote.value.length > 0, mac).map((choice) => ({
    ...choice,
    onRequest: true,
    value: () => openSettings(win, choice.value),
  }));
  return [...hostChoices(win), ...settings, ...workspaceChoices(win)];
}
