// Package repotest holds the repository to its own rules. Its tests check the
// layout and the imports, compile the manual's Go, follow the manual's links, and
// look for every environment variable in its reference.
package repotest
