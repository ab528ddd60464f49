package workdir

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
)

// The most that a folder may hold, before or after a trial.
const (
	maxFiles = 100_000
	maxBytes = 1 << 30
)

// A Listing has what is in a folder, by path.
type Listing struct {
	files   map[string]file
	folders map[string]bool
}

// A file is all that counts of one. Its time of change does not.
type file struct {
	kind       fs.FileMode
	size       int64
	sum        [sha256.Size]byte
	executable bool
	link       string // where it points, if it is a link
}

// List reads all the files of a folder.
func List(files fs.FS) (Listing, error) {
	listing, total := Listing{map[string]file{}, map[string]bool{}}, int64(0)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case len(listing.files)+len(listing.folders) >= maxFiles:
			return fmt.Errorf("there are more than the limit of %d files and folders", maxFiles)
		case entry.IsDir():
			listing.folders[name] = true
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f := file{kind: entry.Type()}
		switch {
		case f.kind == fs.ModeSymlink:
			f.link, err = fs.ReadLink(files, name)
		case !f.kind.IsRegular():
		case total+info.Size() > maxBytes:
			return fmt.Errorf("with %q the files are over the limit of %d GiB", name, maxBytes>>30)
		default:
			f.size, f.executable, total = info.Size(), info.Mode()&0o100 != 0, total+info.Size()
			f.sum, err = sumOf(files, name)
		}
		listing.files[name] = f
		return err
	})
	return listing, err
}

func sumOf(files fs.FS, name string) (sum [sha256.Size]byte, err error) {
	f, err := files.Open(name)
	if err != nil {
		return sum, err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return [sha256.Size]byte(hash.Sum(nil)), err
}

// CheckSeed refuses what a copy of the files cannot stand for: a link that leads
// out of them, through which an agent would change the original, or a socket, a pipe or a device.
func (l Listing) CheckSeed() error {
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		switch f := l.files[name]; {
		case f.kind.IsRegular():
		case f.kind != fs.ModeSymlink:
			return fmt.Errorf("%q is neither a file nor a link", name)
		case filepath.IsAbs(f.link) || !filepath.IsLocal(path.Join(path.Dir(name), f.link)):
			return fmt.Errorf("the link %q leads out of the folder, to %q", name, f.link)
		}
	}
	return nil
}

// Digest returns a text that is the same only for the same files.
func (l Listing) Digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		f := l.files[name]
		fmt.Fprintf(hash, "%q %x %q %v\n", name, f.sum, f.link, f.executable)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}
