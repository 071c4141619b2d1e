package relay

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"heed/backend/api/apierr"
	"heed/backend/sys/process"
)

// restartDaemon has this heed take over. Without ?yes=1 that ends no program: it fails with a list of what would end.
func (r *relay) restartDaemon(request *http.Request) (any, error) {
	args := []string{"daemon", "restart"}
	if request.URL.Query().Get("yes") == "1" {
		args = append(args, "--yes")
	}
	return struct{}{}, r.runVerb(request.Context(), args...)
}

// uninstall deletes only the copy that a viewer put here. Settings and saved terminals stay.
func (r *relay) uninstall(request *http.Request) (any, error) {
	if copied, _ := filepath.EvalSymlinks(r.Copy); copied != r.Program {
		return nil, apierr.Conflict("nothing was done: %s was installed on the host itself, so uninstall it there", r.Program)
	}
	for _, args := range [][]string{{"hooks", "disable"}, {"skill", "disable"}, {"daemon", "stop"}} {
		if err := r.runVerb(request.Context(), args...); err != nil {
			return nil, err
		}
	}
	if err := os.Remove(r.Copy); err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Dir(r.Copy)) // unless it holds something else
	return struct{}{}, nil
}

// runVerb lets the verb finish even if the link drops.
func (r *relay) runVerb(ctx context.Context, args ...string) error {
	output, err := process.Detached(context.WithoutCancel(ctx), r.Program, args...).CombinedOutput()
	if err == nil {
		return nil
	}
	if said := strings.TrimSpace(string(output)); said != "" {
		return apierr.Conflict("%s", strings.TrimPrefix(said, "heed: "))
	}
	return err
}
