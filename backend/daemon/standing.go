package daemon

import (
	"context"
	"runtime"

	"heed/backend/api"
	"heed/backend/sys/macos"
	"heed/backend/sys/memo"
)

// installKey's memo holds the copy of Heed.app that started the holder.
const installKey = "install.1"

// standing tells when macOS no longer serves the holder's children as it did at their start.
// Either fault comes with a new window, so it is looked for when one connects, and by the doctor.
type standing struct {
	hasLoginEnded func() bool
	install       macos.Install
	report        func(id string, cause error)
}

func newStanding(life context.Context, program string, memos *memo.Store, report func(string, error)) standing {
	s := standing{report: report}
	s.hasLoginEnded = func() bool { return runtime.GOOS == "darwin" && macos.HasLoginEnded(life, macos.Launchctl) }
	if !memos.Recall(installKey, &s.install) {
		s.install = macos.InstallOf(program)
		memos.Keep(installKey, s.install)
	}
	return s
}

func (s standing) check() {
	var cause error
	switch {
	case s.hasLoginEnded():
		cause = macos.ErrLoginEnded
	case s.install.IsReplaced():
		cause = macos.ErrReplaced
	}
	s.report(api.ProblemNeedsFreshStart, cause)
}
