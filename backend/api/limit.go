package api

import "time"

// LimitEnd is when a usage limit has surely reset, given a terminal's LimitedUntil. Agents leave the seconds out of the time that they show.
func LimitEnd(until time.Time) time.Time { return until.Add(time.Minute) }

// DescribeLimit words a terminal's LimitedUntil in the time zone of now, with the day if that is not today.
func DescribeLimit(until, now time.Time) string {
	if !now.Before(LimitEnd(until)) {
		return "the limit has reset"
	}
	until = until.In(now.Location())
	if until.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return "limited until " + until.Format("15:04")
	}
	return "limited until " + until.Format("Mon 2 Jan 15:04")
}
