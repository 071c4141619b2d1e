package store

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

func appendOurs(content Content) (Content, error) {
	return Content{Data: []byte(string(content.Data) + "+ours"), Exists: true}, nil
}

func TestAnEditGoesThroughLinksAndKeepsTheMode(t *testing.T) {
	root := t.TempDir()
	target := root + "/dotfiles/settings.json"
	// The link's ".." counts from the real folder, not from the linked one.
	must(t, errors.Join(WriteAtomic(target, []byte("theirs")), os.Chmod(target, 0o640), os.Mkdir(root+"/dotfiles/agent", 0o700),
		os.Symlink("dotfiles/agent", root+"/.agent"), os.Symlink("../settings.json", root+"/.agent/settings.json")))
	must(t, EditUserFile(root+"/.agent/settings.json", appendOurs))
	wantFile(t, target, "theirs+ours", 0o640)
	if _, err := os.Readlink(root + "/.agent/settings.json"); err != nil {
		t.Error(err)
	}
}

func TestAnEditStartsAgainWhenSomeoneElseSaves(t *testing.T) {
	path := t.TempDir() + "/settings.json"
	saves := []string{"first", "second"}
	must(t, EditUserFile(path, func(content Content) (Content, error) {
		if len(saves) > 0 {
			must(t, WriteAtomic(path, []byte(saves[0])))
			saves = saves[1:]
		}
		return appendOurs(content)
	}))
	wantFile(t, path, "second+ours", 0o600)
}

func TestAnEditGivesWayToAProgramThatKeepsSaving(t *testing.T) {
	path, theirs := t.TempDir()+"/settings.json", ""
	wantError(t, EditUserFile(path, func(content Content) (Content, error) {
		theirs += "x"
		must(t, WriteAtomic(path, []byte(theirs)))
		return appendOurs(content)
	}), "keeps changing")
	wantFile(t, path, theirs, 0o600)
}

func TestFilesThatCannotBeEditedAreRefusedWithTheCause(t *testing.T) {
	root := t.TempDir()
	must(t, errors.Join(os.WriteFile(root+"/locked", []byte("theirs"), 0o400), syscall.Mkfifo(root+"/pipe", 0o600),
		os.Symlink("loop", root+"/loop"), os.WriteFile(root+"/huge", make([]byte, MaxUserFile+1), 0o600)))
	for name, cause := range map[string]string{"locked": "it is read-only", "pipe": "it is not a regular file", "loop": "too many levels", "huge": "it is larger than 16 MiB"} {
		wantError(t, EditUserFile(root+"/"+name, appendOurs), root+"/"+name+": "+cause)
	}
	wantFile(t, root+"/locked", "theirs", 0o400)
}
