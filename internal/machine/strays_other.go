//go:build unix && !linux

package machine

// killStrays does nothing: without /proc, a process that leaves the group is lost.
func killStrays(int, string) {}
