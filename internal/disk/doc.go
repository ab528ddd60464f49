// Package disk names, reads and writes Wind Tunnel's files. It reads a user's text
// however it was saved, writes so that a reader sees a file whole or not at all,
// and knows where the user's module starts and which files of a runs folder are what.
package disk
