// Package routine runs functions on goroutines: other people's code under a guard,
// since it may panic, call t.Fatal or never return, and our own on every processor.
package routine
