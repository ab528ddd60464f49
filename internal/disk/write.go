package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts data at path by renaming a temporary file, and makes the folder if
// it is missing. It does not sync: that guards against a killed process, not
// against a loss of power.
func Write(path string, data []byte) error {
	dir := filepath.Dir(path)
	temp := filepath.Join(dir, "."+rand.Text()+".tmp")
	err := os.WriteFile(temp, data, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			err = os.WriteFile(temp, data, 0o666)
		}
	}
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // it may never have been made
	}
	return err
}

// Stream is [Write] for output that is too large to hold. A path that is no
// plain file, such as /dev/stdout or a link, is written through, not replaced.
func Stream(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() {
		return WriteAll(filepath.Dir(path), []string{filepath.Base(path)}, func(_ string, w io.Writer) error { return write(w) })
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
