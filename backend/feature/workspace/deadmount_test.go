package workspace

import (
	"path/filepath"
	"testing"
	"testing/synctest"

	"heed/backend/api"
	"heed/backend/sys/git"
)

func TestATerminalOnADeadMountStopsNoRollUp(t *testing.T) {
	folder := git.RealPath(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		hangOnDeadMount := func(path string) string {
			if path == "/dead" {
				<-t.Context().Done()
			}
			return path
		}
		registry, _ := open(filepath.Join(folder, "workspaces.json"), func([]api.Workspace) {}, hangOnDeadMount)
		if err := registry.Add(Record{ID: "w", Folder: folder}); err != nil {
			t.Fatal(err)
		}
		observed := make(chan struct{})
		go func() {
			defer close(observed)
			registry.Observe(api.Terminal{ID: "stuck", Cwd: "/dead"})
			registry.Observe(api.Terminal{ID: "other", Cwd: folder, Activity: api.Activity{State: api.StateWorking}})
		}()
		synctest.Wait()
		if err := registry.Change("w", api.WorkspaceChange{Name: new("renamed meanwhile")}); err != nil {
			t.Fatal(err)
		}
		<-observed
		if status := registry.List()[0].Status; status != api.RollUpWorking {
			t.Errorf("the workspace is %s", status)
		}
	})
}
