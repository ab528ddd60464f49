// Package machine keeps a test apart from the rest of the machine. No process of a
// command outlives it, two tests never share a locked resource, no web page reaches a
// server that a test starts, and no misspelt variable goes unnoticed.
package machine
