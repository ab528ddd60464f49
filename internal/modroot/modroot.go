// Package modroot finds the root of the user's module. go test runs each package
// in its own folder, so the root is the one place that a relative path can mean.
package modroot

import (
	"os"
	"path/filepath"
)

// Dir returns the nearest folder with a go.mod, from the working folder up, or
// the working folder if there is none.
func Dir() string {
	start, err := os.Getwd()
	if err != nil {
		return "."
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// Resolve returns path, taken from the module's root if it is relative.
func Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(Dir(), path)
}

// Shorten returns path relative to the module's root, if it is under it.
func Shorten(path string) string { return under(Dir(), path) }

// FromHere returns path relative to the working folder, if it is under it.
func FromHere(path string) string {
	here, _ := os.Getwd() // without one, no path is under it
	return under(here, path)
}

func under(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
