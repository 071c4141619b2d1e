package app

import "heed/app/cocoa"

func setLauncherCount(count int) { cocoa.SetDockBadge(count) }
