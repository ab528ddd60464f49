package store

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// Hold tells readers that a batch is running, until release is called or the process dies.
// It locks a file beside the batch's note. Where files cannot be locked, readers go on
// saying that the batch was killed or is still running.
func (f *Folder) Hold(b windtunnel.Batch) (release func()) {
	if !f.inLedger(b) {
		return func() {}
	}
	lock := flock.New(lockPath(f.notePath(b)), flock.SetPermissions(0o666))
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // a reader holds it for a moment
	defer cancel()
	_, _ = lock.TryLockContext(ctx, time.Millisecond) // no verdict depends on it
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path()) // one that stays is not locked, and so means nothing
	}
}

// isHeld reports whether a live process holds the batch of the note at notePath.
func isHeld(notePath string) bool {
	lock := flock.New(lockPath(notePath), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func lockPath(notePath string) string { return strings.TrimSuffix(notePath, ".json") + ".lock" }
