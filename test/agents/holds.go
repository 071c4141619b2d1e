package agents

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"heed/backend/testkit"
	"heed/test/scripted"
)

// uniqueWord cannot already be on a screen, and is too short to wrap.
func uniqueWord(prefix string) string { return prefix + strings.ToLower(rand.Text()[:6]) }

// Calling is a reply that only calls tools.
func Calling(calls ...scripted.Call) scripted.Reply { return scripted.Reply{Calls: calls} }

// Answer is a reply in words that the model begins and then holds.
type Answer struct {
	scripted.Reply
	// LastWord is unique, and shows once the whole reply has arrived.
	LastWord string
}

// NewAnswer returns an answer whose gate is shut.
func NewAnswer() Answer {
	word := uniqueWord("over")
	return Answer{Reply: scripted.Reply{Text: "Looking into it.\n\nThat is " + word + ".", Gate: scripted.NewGate()}, LastWord: word}
}

// Job is a shell command that runs until the test ends it: it reads a named pipe.
type Job struct {
	// Name is unique, and shows wherever the command does.
	Name string

	path   string
	writer *os.File
}

// NewJob makes a job in the project's folder.
func (l *Lab) NewJob(t testing.TB) *Job {
	t.Helper()
	name := uniqueWord("pipe")
	job := &Job{Name: name, path: filepath.Join(l.Project, name)}
	testkit.Must(t, syscall.Mkfifo(job.path, 0o600))
	t.Cleanup(job.End)
	return job
}

// Harmless is the job as a command that only reads.
func (j *Job) Harmless() string { return "cat " + j.Name }

// Risky is the job as a command that needs approval.
func (j *Job) Risky() string { return Risky(j.Harmless()) }

// Risky puts something that needs approval in front of command.
func Risky(command string) string { return "touch scrap && rm -f scrap && " + command }

// Started reports whether the command has begun.
func (j *Job) Started() bool {
	if j.writer == nil {
		// This fails until the pipe has a reader.
		j.writer, _ = os.OpenFile(j.path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	}
	return j.writer != nil
}

// End lets the command finish, whether or not it has begun.
func (j *Job) End() {
	// Holding both ends wakes a reader that is still opening the pipe.
	if pipe, err := os.OpenFile(j.path, os.O_RDWR, 0); err == nil {
		defer pipe.Close()
	}
	if os.WriteFile(j.path+".empty", nil, 0o600) == nil {
		_ = os.Rename(j.path+".empty", j.path)
	}
	if j.writer != nil {
		_ = j.writer.Close()
	}
}
