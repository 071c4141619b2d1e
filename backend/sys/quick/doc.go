// Package quick makes the few system calls that come with every read of a pty, without telling Go's scheduler.
//
// An ordinary call wakes the runtime's monitor thread, in case the call blocks. In a daemon that sleeps between two
// frames of a spinner, that costs more than handling the frame. So only calls that never wait belong here.
// While that thread sleeps no goroutine is preempted, so a loop that may go on must make an ordinary call now and then.
package quick
