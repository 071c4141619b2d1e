package hosts

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"heed/backend/api"
)

func TestANewWindowRetriesOnlyALogin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for state, want := range map[api.HostState]bool{api.HostNeedsLogin: true, api.HostError: false} {
			host := &Host{retry: make(chan struct{}, 1), status: api.Host{State: api.HostNeedsLogin}}
			host.retryLogin()
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			if isDue := host.awaitRetry(ctx, state, firstPause); isDue != want {
				t.Errorf("in the state %s, a new try is due: %v", state, isDue)
			}
			cancel()
		}
	})
}
