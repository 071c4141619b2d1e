package app

import "github.com/wailsapp/wails/v2/pkg/menu"

// newMenu builds the menu bar of macOS. Its items carry no keys: the page handles those, and the user can rebind them.
func newMenu(run func(command string)) *menu.Menu {
	item := func(label, command string) *menu.MenuItem {
		return menu.Text(label, nil, func(*menu.CallbackData) { run(command) })
	}
	return menu.NewMenuFromItems(
		menu.AppMenu(),
		menu.SubMenu("Terminal", menu.NewMenuFromItems(
			item("New Terminal", "tab.new"),
			item("New Window", "app.newWindow"),
			item("Split Right", "pane.splitRight"),
			item("Split Down", "pane.splitDown"),
			menu.Separator(),
			item("Find…", "edit.find"),
			item("Go to the Next That Needs You", "attention.next"),
			menu.Separator(),
			item("Close", "tab.close"),
			item("Reopen Closed Tab", "tab.reopen"),
			menu.Separator(),
			item("Quit and Stop All Terminals…", "app.quit"),
		)),
		menu.EditMenu(),
		menu.SubMenu("View", menu.NewMenuFromItems(
			item("Command Palette…", "view.palette"),
			item("Dashboard", "view.dashboard"),
			item("Settings", "view.settings"),
			item("Toggle Sidebar", "view.sidebar"),
			menu.Separator(),
			item("Larger Text", "font.larger"),
			item("Smaller Text", "font.smaller"),
			item("Actual Size", "font.reset"),
		)),
		menu.WindowMenu(),
	)
}
