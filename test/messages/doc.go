// Package messages tests messages and standby against the real agents. Its tests need the build tag "agents".
package messages
