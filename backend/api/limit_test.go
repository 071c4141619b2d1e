package api

import (
	"testing"
	"time"
)

func TestALimitIsWordedInTheViewersTimeAndLastsOutItsMinute(t *testing.T) {
	until := time.Date(2026, time.June, 10, 13, 0, 0, 0, time.UTC)
	viewer := time.FixedZone("viewer's", 2*60*60)
	for since, want := range map[time.Duration]string{
		-16 * time.Hour:  "limited until Wed 10 Jun 15:00",
		-14 * time.Hour:  "limited until 15:00",
		59 * time.Second: "limited until 15:00",
		time.Minute:      "the limit has reset",
	} {
		if got := DescribeLimit(until, until.Add(since).In(viewer)); got != want {
			t.Errorf("after %v: got %q, want %q", since, got, want)
		}
	}
}
