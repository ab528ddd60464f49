// Package doctest holds the manual to the code. Its tests compile the manual's
// Go, follow its links, and look for every environment variable in its reference.
package doctest
