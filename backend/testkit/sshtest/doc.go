// Package sshtest runs a real sshd on loopback, and the real ssh against it, with scratch keys and homes.
//
// Both programs take the home from /etc/passwd and ignore $HOME. So sshd runs in namespaces of its own, where it
// sees a scratch /etc/passwd, and ssh is reached through a script that names a scratch configuration.
// It needs Linux with user namespaces, and no privileges. There is no PAM, so no keyboard-interactive login.
package sshtest
