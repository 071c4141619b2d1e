package app

import (
	"path/filepath"
	"testing"

	"heed/backend/testkit"
)

func TestGPUIsUsedWhereItHelps(t *testing.T) {
	const device, nvidia = "dev/dri/renderD128", "proc/driver/nvidia/version"
	for _, machine := range []struct {
		choice string
		files  []string
		want   bool
	}{
		{"", []string{device}, true},
		{"", nil, false},
		{"", []string{device, nvidia}, false},
		{"on", []string{device, nvidia}, true},
		{"off", []string{device}, false},
	} {
		root := t.TempDir()
		for _, file := range machine.files {
			testkit.WriteFile(t, filepath.Join(root, file), "")
		}
		if got := useGPU(machine.choice, root); got != machine.want {
			t.Errorf("%+v: got %v", machine, got)
		}
	}
}
