package link

import "os"

// staysInMemory says that what is written to a nameless file reaches no disk.
const staysInMemory = false

// namelessFile is gone once it is closed.
func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "heed-handover")
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return file, err
}
