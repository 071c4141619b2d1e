package listeners

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Interval is how often All may be called without costing a noticeable share of a core.
const Interval = time.Second

// The layout of inet_diag_req_v2 and inet_diag_msg, from sock_diag(7).
const (
	requestSize, statesAt                  = 56, 4
	answerSize, portAt, addressAt, inodeAt = 72, 4, 8, 68
)

// All lists the sockets of this network namespace. Reading /proc/net/tcp would walk every connection as well, which takes milliseconds.
func All() ([]Socket, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	four, err := ofFamily(fd, unix.AF_INET)
	if err != nil {
		return nil, err
	}
	six, _ := ofFamily(fd, unix.AF_INET6) // a system may have no IPv6
	return append(four, six...), nil
}

func ofFamily(fd int, family byte) (sockets []Socket, err error) {
	request := make([]byte, unix.SizeofNlMsghdr+requestSize)
	header := unix.NlMsghdr{Len: uint32(len(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP}
	_, _ = binary.Encode(request, binary.NativeEndian, header)
	body := request[unix.SizeofNlMsghdr:]
	body[0], body[1] = family, unix.IPPROTO_TCP
	binary.NativeEndian.PutUint32(body[statesAt:], 1<<unix.BPF_TCP_LISTEN)
	if _, err := unix.Write(fd, request); err != nil {
		return nil, err
	}
	buffer := make([]byte, 8<<10) // the kernel fills no more than this, or than a reader has offered
	for {
		n, err := unix.Read(fd, buffer)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:n])
		if err != nil {
			return nil, err
		}
		for _, message := range messages {
			if message.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(message.Data) < answerSize {
				return sockets, nil
			}
			sockets = append(sockets, socketIn(message.Data))
		}
	}
}

func socketIn(answer []byte) Socket {
	address := netip.AddrFrom16([16]byte(answer[addressAt:])).Unmap()
	if answer[0] == unix.AF_INET {
		address = netip.AddrFrom4([4]byte(answer[addressAt:]))
	}
	return Socket{netip.AddrPortFrom(address, binary.BigEndian.Uint16(answer[portAt:])), uint64(binary.NativeEndian.Uint32(answer[inodeAt:]))}
}

// HeldBy picks the sockets that a process has open.
func HeldBy(pid int, sockets []Socket) (held []Socket) {
	folder := fmt.Sprintf("/proc/%d/fd/", pid)
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		var inode uint64
		target, _ := os.Readlink(folder + file.Name())
		if _, err := fmt.Sscanf(target, "socket:[%d]", &inode); err != nil {
			continue
		}
		if at := slices.IndexFunc(sockets, func(s Socket) bool { return s.id == inode }); at >= 0 {
			held = append(held, sockets[at])
		}
	}
	return held
}
