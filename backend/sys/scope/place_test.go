package scope

import "testing"

const underManager = "/user.slice/user-1000.slice/user@1000.service"

func TestWhereTheHolderMustStay(t *testing.T) {
	for groups, want := range map[string]struct {
		stays, isSystemService bool
		slice                  string
	}{
		"0::/\n": {},
		"0::" + underManager + "/app.slice/app-gnome-heed-7.scope\n":                   {slice: "app.slice"},
		"0::" + underManager + "/app.slice/app-heed@3f.service\n":                      {slice: "app.slice"},
		"0::" + underManager + "/app.slice/app-vte.slice/vte-spawn-1.scope\n":          {slice: "app-vte.slice"},
		"0::" + underManager + "/app.slice/heed.service\n":                             {stays: true, slice: "app.slice"},
		"0::" + underManager + "/heed.service/below\n":                                 {stays: true},
		"0::/user.slice/user-1000.slice/session-3.scope\n":                             {stays: true},
		"0::/system.slice/heed.service\n":                                              {stays: true, isSystemService: true},
		"2:pids:/\n1:name=systemd:" + underManager + "/app.slice/heed.service\n0::/\n": {stays: true, slice: "app.slice"},
	} {
		at := placeIn(groups)
		if at.isWorthKeeping() != want.stays || at.isSystemService() != want.isSystemService || at.slice() != want.slice {
			t.Errorf("%q gave %v, %v and %q, want %+v", groups, at.isWorthKeeping(), at.isSystemService(), at.slice(), want)
		}
	}
}

func TestOnlyAnotherProgramsGroupIsAConfinement(t *testing.T) {
	const born, moved = "4:memory:/\n0::" + underManager + "/app-heed-7.scope\n", "4:memory:/\n0::" + underManager + "/heed-holder-9.scope\n"
	for groups, want := range map[string]bool{
		born: true, moved: true,
		"4:memory:/\n0::" + underManager + "/heed-terminal-ab-12.scope\n":         true,
		"4:memory:/\n0::" + underManager + "/heed-terminal-ab-12.scope/sandbox\n": false,
		"4:memory:/small\n0::" + underManager + "/heed-terminal-ab-12.scope\n":    false,
		"4:memory:/\n0::" + underManager + "/run-u7.scope\n":                      false,
	} {
		if got := isAmong(groups, born+moved); got != want {
			t.Errorf("%q counts as Heed's own: %v", groups, got)
		}
	}
}

func FuzzPlace(f *testing.F) {
	f.Add("1:name=systemd:" + underManager + "/a.slice/b.scope\n0::/\n")
	f.Fuzz(func(t *testing.T, groups string) {
		at := placeIn(groups)
		if at.isSystemService() && at.slice() != "" || !isAmong(groups, groups) {
			t.Errorf("%q is read in two ways", groups)
		}
	})
}
