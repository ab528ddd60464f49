// Package workdir makes the folder in which an agent works on a scenario's
// files, and tells what the agent changed there.
package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/windtunnel/windtunnel/internal/disk"
)

// The most that [Changes] keep of the files' content.
const (
	maxText    = 1 << 20 // of one file
	maxAllText = 16 << 20
)

// Changes are what happened to a folder. The core's FileChanges describes the fields.
type Changes struct {
	Added, Modified, Removed     []string
	Text                         map[string]string
	Executable                   []string
	AddedFolders, RemovedFolders []string
	Seed                         string
}

// A Folder is a temporary copy of some files.
type Folder struct {
	Dir  string
	seed Listing
}

// New copies files into a new folder. The caller removes it, even after an error.
func New(files fs.FS) (f Folder, err error) {
	if f.seed, err = List(files); err != nil {
		return f, err
	}
	if err := f.seed.CheckSeed(); err != nil {
		return f, err
	}
	if f.Dir, err = disk.AgentFolder(); err != nil {
		return f, err
	}
	return f, Copy(f.Dir, files)
}

// Remove removes the folder. What cannot be removed harms no trial, since the next folder has another name.
func (f Folder) Remove() { _ = disk.RemoveFolder(f.Dir) }

// Changes compares the folder with what it began with.
func (f Folder) Changes() (Changes, error) {
	now, err := List(os.DirFS(f.Dir))
	if _, gone := os.Lstat(f.Dir); err != nil && !errors.Is(gone, fs.ErrNotExist) { // an agent may remove the folder itself
		return Changes{}, err
	}
	c := Changes{Added: []string{}, Modified: []string{}, Removed: []string{}, Text: map[string]string{}, Seed: f.seed.Digest()}
	c.AddedFolders, c.RemovedFolders = missingFrom(f.seed.folders, now.folders), missingFrom(now.folders, f.seed.folders)
	for _, name := range slices.Sorted(maps.Keys(f.seed.files)) {
		if _, ok := now.files[name]; !ok {
			c.Removed = append(c.Removed, name)
		}
	}
	room := int64(maxAllText)
	for _, name := range slices.Sorted(maps.Keys(now.files)) {
		file := now.files[name]
		switch before, existed := f.seed.files[name]; {
		case !existed:
			c.Added = append(c.Added, name)
		case before != file:
			c.Modified = append(c.Modified, name)
		default:
			continue
		}
		if file.executable {
			c.Executable = append(c.Executable, name)
		}
		if !file.kind.IsRegular() || file.size > min(maxText, room) {
			continue
		}
		data, err := ReadFile(f.Dir, name)
		if err != nil {
			return Changes{}, err
		}
		if text := string(data); utf8.ValidString(text) && !strings.Contains(text, "\x00") {
			c.Text[name], room = text, room-file.size
		}
	}
	return c, nil
}

// missingFrom returns those of some folders that a set lacks.
func missingFrom(set, some map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(some)), func(name string) bool { return set[name] })
}

// Apply makes changes, which have the text of every added or modified file, to a copy of their seed.
func Apply(dir string, c Changes) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range slices.Concat(c.Removed, c.Modified, c.RemovedFolders) {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	for _, name := range c.AddedFolders {
		if err := root.MkdirAll(name, 0o777); err != nil {
			return err
		}
	}
	for name, text := range c.Text {
		mode := fs.FileMode(0o666)
		if slices.Contains(c.Executable, name) {
			mode = 0o777
		}
		if err := root.WriteFile(name, []byte(text), mode); err != nil {
			return err
		}
	}
	return nil
}

// ReadFile reads a file of a folder. It follows no link out of the folder, and waits on no pipe.
func ReadFile(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%q is no ordinary file: %w", name, fs.ErrNotExist)
	}
	return root.ReadFile(filepath.FromSlash(name))
}

// Copy copies files into an empty folder, where they can be written. It leaves out sockets, pipes and devices.
func Copy(dir string, files fs.FS) error { return os.CopyFS(dir, copyable{files}) }

// A copyable lists only what [os.CopyFS] can copy.
type copyable struct{ fs.FS }

func (c copyable) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(c.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 }), err
}

func (c copyable) ReadLink(name string) (string, error) { return fs.ReadLink(c.FS, name) }

func (c copyable) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(c.FS, name) }
