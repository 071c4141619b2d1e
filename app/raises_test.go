package app

import (
	"testing"
	"time"
)

func TestARaiseAnswersOneRequestEvenIfThePageHeardItFirst(t *testing.T) {
	var raises pageRaises
	asked := time.Now()
	raises.note(asked.Add(-time.Millisecond))
	if !raises.claim(asked) {
		t.Error("the window would be raised a second time")
	}
	if raises.claim(asked) {
		t.Error("one raise answered two requests")
	}
	raises.note(asked)
	if raises.claim(asked.Add(time.Minute)) {
		t.Error("a raise from long ago answered for a page that hangs")
	}
}
