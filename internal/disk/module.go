package disk

import (
	"os"
	"path/filepath"
)

// ModuleRoot returns the nearest folder with a go.mod, from the working folder up, or
// the working folder if there is none.
func ModuleRoot() string {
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

// InModule returns path, taken from the module's root if it is relative.
func InModule(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(ModuleRoot(), path)
}

// FromModule returns path relative to the module's root, if it is under it.
func FromModule(path string) string { return under(ModuleRoot(), path) }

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

// HereOrInModule returns path if there is such a file, and otherwise takes it from the module's root.
// So a variable can name one file for the tests of every package.
func HereOrInModule(path string) string {
	if _, err := os.Stat(path); err != nil {
		return InModule(path)
	}
	return path
}
