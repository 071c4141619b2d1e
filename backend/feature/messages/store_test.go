package messages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"heed/backend/api"
	"heed/backend/testkit"
)

func TestFirstStoredFormatOpensBesideADamagedFile(t *testing.T) {
	folder := t.TempDir()
	testkit.Must(t, os.CopyFS(folder, os.DirFS("testdata/messages-v1")))
	testkit.WriteFile(t, filepath.Join(folder, "broken.json"), `{"version": 1, "data": {"id": "bro`)
	records, err := store{folder}.list()
	if err == nil || !strings.Contains(err.Error(), "set aside") {
		t.Errorf("the damaged file gave %v", err)
	}
	const text = "Review the last commit.\nMind the café's 🙂."
	want := record{Serial: 7, Agent: "codex", Hops: 1, Signature: `[From Heed terminal c41e77a0d3, "planner"]`, Message: api.Message{
		ID: "k3v7q2m5xa", TerminalID: "5f0c2d91ab", From: "c41e77a0d3", Text: text, Size: len(text),
		SentAt: time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC),
	}}
	if len(records) != 1 || records[0] != want {
		t.Errorf("got %+v, want %+v", records, want)
	}
}
