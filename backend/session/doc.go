// Package session has no code of its own. The packages below it keep the open terminals,
// and its tests drive them together through a real daemon. None of them knows a feature or a route.
package session
