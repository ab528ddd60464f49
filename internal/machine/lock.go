package machine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock waits until name is free or ctx ends. The lock is released if its holder is killed.
func Lock(ctx context.Context, name string) (release func(), err error) {
	sum := sha256.Sum256([]byte(name))
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("windtunnel-%x.lock", sum[:8])), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, fmt.Errorf("waiting for sole use of %s: %w", name, err)
	}
	return func() { _ = lock.Close() }, nil // closing the file releases the lock even if it reports an error
}
