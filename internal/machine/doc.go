// Package machine keeps a test apart from the rest of the machine. No process of a
// command outlives it, two tests never share a locked resource, and no web page
// reaches a server that a test starts.
package machine
