package wttest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/display"
)

// logLimit caps one message.
const logLimit = 32 << 10

// reportMu is held while a trial's subtests print, so that tools which read
// the log do not mix two trials' lines.
var reportMu sync.Mutex

// logf is the one way into the log. It prints no source position, which would
// be ours, and nothing that a reader of the log could take for a result.
func logf(t *testing.T, format string, args ...any) {
	fmt.Fprintln(t.Output(), display.Block(fmt.Sprintf(format, args...), logLimit))
}

func errorf(t *testing.T, format string, args ...any) {
	logf(t, format, args...)
	t.Fail()
}

func fatalf(t *testing.T, format string, args ...any) {
	logf(t, format, args...)
	t.FailNow()
}

func skipf(t *testing.T, format string, args ...any) {
	logf(t, format, args...)
	t.SkipNow()
}

// attr gives go test -json a property of the test, which is a name or a path. Other output leaves it out.
func attr(t *testing.T, key, value string) {
	if testFlag("v") == "test2json" && value != "" {
		t.Attr(key, display.Line(display.Name(value), 1000))
	}
}
