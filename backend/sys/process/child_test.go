package process

import (
	"context"
	"errors"
	"testing"
)

func TestADetachedChildEndsWithItsContextAndTakesItsGroup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	command := Detached(ctx, "/bin/sh", "-c", "sleep 600 & wait")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	pid := command.Process.Pid
	if group := must(Inspect(pid)).Group; group != pid {
		t.Errorf("process %d is in the group %d", pid, group)
	}
	eventually(t, "it has a child", func() bool { return len(Descendants(pid)) == 1 })
	child := Descendants(pid)[0].PID
	cancel()
	_ = command.Wait()
	eventually(t, "the child has ended", func() bool {
		_, err := Inspect(child)
		return errors.Is(err, ErrGone)
	})
}

func TestOutputPastTheCapIsDroppedWithoutAnError(t *testing.T) {
	output := CappedOutput{Limit: 5}
	command := Detached(t.Context(), "/bin/sh", "-c", "echo abc; yes | head -c 1000000")
	command.Stdout = &output
	if err := command.Run(); err != nil || output.String() != "abc\ny" {
		t.Errorf("got %q, %v", output.String(), err)
	}
}
