package git

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzWhatAMergeReadsFromGit(f *testing.F) {
	f.Add("1 .M N... 100644 100644 100644 aa aa a file\x00? new\x00u UU N... 1 2 3 4 a b c both\x00")
	f.Add(`{"event":"child_start","child_id":1,"hook_name":"pre-commit"}` + "\n" + `{"event":"child_exit","child_id":1,"code":1}`)
	f.Add("commit (amend): caf\xe9")
	f.Fuzz(func(t *testing.T, output string) {
		for _, file := range parsePending(split(output, 0)) {
			if !strings.Contains(output, file.path) {
				t.Errorf("the path %q is made up", file.path)
			}
		}
		if hook := failedHook(output); strings.HasPrefix(hook, "post-") {
			t.Errorf("the %s hook is blamed", hook)
		}
		makesCommit(output)
		stored, _ := json.Marshal(idsByPath{output: "id"})
		var read idsByPath
		if err := json.Unmarshal(stored, &read); err != nil || read[output] != "id" {
			t.Errorf("the name %q came back as %q: %v", output, read, err)
		}
	})
}
