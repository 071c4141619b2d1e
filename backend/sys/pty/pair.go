package pty

import (
	"errors"
	"fmt"
	"os"

	"github.com/creack/pty"
)

// OpenPair opens a pty for a program that needs a terminal besides its standard streams.
func OpenPair() (*Master, *os.File, error) {
	opened, slave, err := pty.Open()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open a pty: %w", err)
	}
	defer opened.Close()
	master, err := NewMaster(opened, slave.Name())
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	return master, slave, nil
}
