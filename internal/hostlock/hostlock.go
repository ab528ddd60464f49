// Package hostlock gives one holder on this machine sole use of a named thing,
// across goroutines and across the processes that go test starts.
package hostlock

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Acquire waits until name is free or ctx ends. A holder that is killed lets go.
func Acquire(ctx context.Context, name string) (release func(), err error) {
	sum := sha256.Sum256([]byte(name))
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("windtunnel-%x.lock", sum[:8])), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return nil, fmt.Errorf("waiting for sole use of %s: %w", name, err)
	}
	return func() { _ = lock.Close() }, nil // closing the file lets go in any case
}
