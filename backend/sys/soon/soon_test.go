package soon_test

import (
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/sys/soon"
)

func TestABurstGivesOneRunAndARequestDuringItAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		runs := make(chan time.Duration, 10)
		var task *soon.Task
		task = soon.New(func() {
			if runs <- time.Since(start); len(runs) == 1 {
				task.RunIn(time.Second)
			}
		})
		task.RunIn(time.Second)
		time.Sleep(time.Second / 2)
		task.RunIn(time.Second)
		time.Sleep(time.Minute)
		if len(runs) != 2 || <-runs != time.Second || <-runs != 2*time.Second {
			t.Error("it should run twice: after one second, and after two")
		}
	})
}

func TestRequestsDuringASlowRunGiveOnlyOneMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs := make(chan struct{}, 100)
		task := soon.New(func() {
			runs <- struct{}{}
			time.Sleep(time.Minute)
		})
		for range 20 {
			task.RunIn(time.Second)
			time.Sleep(2 * time.Second)
		}
		time.Sleep(time.Hour)
		if len(runs) != 2 {
			t.Errorf("it ran %d times", len(runs))
		}
	})
}
