package main

import (
	"os"
	"testing"
)

func TestFrontendTypesAreCurrent(t *testing.T) {
	want, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../../frontend/src/model/types.ts")
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Error("the frontend's types are stale: run go generate ./backend/api")
	}
}
