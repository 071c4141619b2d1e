import { History, LayoutList, type LucideIcon, Settings } from "lucide-preact";
import type { ComponentType } from "preact";
import { Dashboard } from "../features/dashboard/Dashboard";
import { HistoryPage } from "../features/history/HistoryPage";
import { SettingsPage } from "../features/settings/SettingsPage";
import type { Bindable } from "../model/window/keymap";
import type { Page } from "../model/window/selection";
import type { PaneSlot } from "../ui/slots";

export interface PageRow extends Page, Omit<Bindable, "title"> {
  /** The id of the command that opens and closes it. */
  command: string;
  alsoCalled: string;
  icon: LucideIcon;
  /** The sidebar has room for few buttons, so this page is in its menu instead. */
  inMenu?: boolean;
  Content: ComponentType<PaneSlot>;
}

/** Every page. A row here gives it a command, a key, a place in the palette and a button in the sidebar. */
// biome-ignore format: one page a line reads as the table that it is
export const pages = {
  dashboard: { command: "view.dashboard", title: "Dashboard", alsoCalled: "overview, all agents", key: "Mod+O", icon: LayoutList, Content: Dashboard, peeks: true },
  history: { command: "view.history", title: "History", alsoCalled: "search history, past conversations, turns", key: "Mod+H", mac: "Cmd+Shift+H", icon: History, Content: HistoryPage, inMenu: true },
  settings: { command: "view.settings", title: "Settings", alsoCalled: "preferences, options, config, configuration", key: "Ctrl+,", mac: "Cmd+,", icon: Settings, Content: SettingsPage },
} satisfies Record<string, PageRow>;

export const pageRows: PageRow[] = Object.values(pages);
