package listeners

import (
	"context"
	"errors"
	"net/netip"
	"os/exec"
	"strconv"
	"strings"
)

// askLsof serves macOS, which has no public call for this that works without cgo.
func askLsof(ctx context.Context, program string) ([]Socket, error) {
	output, err := exec.CommandContext(ctx, program, "-b", "-w", "-nP", "-iTCP", "-sTCP:LISTEN", "-Fpn").Output()
	// It exits with 1 when it has found nothing.
	if exit, hasRun := errors.AsType[*exec.ExitError](err); err != nil && (!hasRun || exit.ExitCode() != 1) {
		return nil, err
	}
	return readLsof(string(output)), nil
}

// readLsof takes lines such as "p123", for a process, and "n*:3000", for one of its sockets.
func readLsof(output string) (sockets []Socket) {
	var pid uint64
	for field := range strings.FieldsSeq(output) {
		switch field[0] {
		case 'p':
			pid, _ = strconv.ParseUint(field[1:], 10, 32)
		case 'n':
			if address, err := netip.ParseAddrPort(strings.Replace(field[1:], "*", "0.0.0.0", 1)); err == nil {
				sockets = append(sockets, Socket{address, pid})
			}
		}
	}
	return sockets
}
