package link

import (
	"bytes"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func encoded(t testing.TB, snapshots map[string][]byte) []byte {
	handover := NewHandover()
	defer handover.file.Close()
	for id, snapshot := range snapshots {
		handover.Add(id, bytes.NewReader(snapshot))
	}
	if err := handover.writeIndex(); err != nil {
		t.Fatal(err)
	}
	data, _ := io.ReadAll(io.NewSectionReader(handover.file, 0, 1<<20))
	return data
}

func decoded(t testing.TB, data []byte) map[string][]byte {
	file, err := namelessFile()
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		t.Fatal(err)
	}
	snapshots := map[string][]byte{}
	for id, snapshot := range readHandover(file, int64(len(data))) {
		snapshots[id] = snapshot.Copy()
	}
	return snapshots
}

func TestAHandoverGivesBackEachSnapshot(t *testing.T) {
	want := map[string][]byte{"a": []byte("first"), "closed/b": {0, 0xff}, "c": bytes.Repeat([]byte("pages"), 9000)}
	if diff := cmp.Diff(want, decoded(t, encoded(t, want))); diff != "" {
		t.Error(diff)
	}
}

func FuzzReadHandover(f *testing.F) {
	f.Add(encoded(f, map[string][]byte{"a": []byte("first")}))
	f.Add([]byte(`{"a":{"offset":-1,"length":9223372036854775807}}` + "\x00\x00\x00\x30"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for id, snapshot := range decoded(t, data) {
			if !bytes.Contains(data, snapshot) {
				t.Errorf("%q is not from the file", id)
			}
		}
	})
}
