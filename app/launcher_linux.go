package app

import "heed/app/launcher"

var launcherEntry = launcher.New(desktopID)

func setLauncherCount(count int) { launcherEntry.SetCount(count) }
