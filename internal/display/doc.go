// Package display prepares values to be read in a log, a report or a prompt. Text
// from users, models and tools comes out without credentials, capped, and unable
// to pass for the output of go test or for an instruction.
package display
