package windtunnel

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/routine"
)

// A StateChange is what a call did to the state that its server lets us observe.
// It only helps to point at the call behind a wrong state, and decides no verdict.
type StateChange struct {
	// Order counts a server's changes from 1. Calls that overlap may run in another order than they arrived in.
	Order int
	// Before and After hold only the parts of the state that differ. A list that
	// changed is given as an object, whose members are named by the items' indexes.
	Before, After json.RawMessage
}

// Past any of these, a trial keeps none of that server's changes.
const (
	maxSnapshots     = 200
	maxSnapshotBytes = 16 << 20 // of all snapshots together
	maxChangeBytes   = 64 << 10 // of all changes together
)

// A changeLog compares a server's state before and after each call.
// The server's lock guards it.
type changeLog struct {
	state                      json.RawMessage // after the last call
	snapshots, changes         int
	snapshotBytes, changeBytes int
	// givenUp says that some change is not known, so that the others would mislead.
	givenUp atomic.Bool
}

// during runs call, and adds to c what that changed.
func (l *changeLog) during(c *Call, tools Toolset, call func()) {
	tracking := func() bool { return tools.TrackChanges && !l.givenUp.Load() }
	if tracking() && l.state == nil {
		l.state = l.snapshot(tools.Observe)
	}
	call()
	if !tracking() {
		return
	}
	before := l.state
	if l.state = l.snapshot(tools.Observe); !tracking() {
		return
	}
	if was, is := exactjson.Delta(before, l.state); was != nil {
		l.changes, l.changeBytes = l.changes+1, l.changeBytes+len(was)+len(is)
		c.Changes = append(c.Changes, StateChange{Order: l.changes, Before: was, After: is})
		l.givenUp.Store(l.changeBytes > maxChangeBytes)
	}
}

// snapshot returns the state, or gives up. Only the state after the trial is
// evidence, so a server that cannot show an earlier one has done no wrong.
func (l *changeLog) snapshot(observe func() any) json.RawMessage {
	state, err := routine.Guard(context.Background(), 0, func() (json.RawMessage, error) { return exactjson.Marshal(observe()) })
	l.snapshots, l.snapshotBytes = l.snapshots+1, l.snapshotBytes+len(state)
	l.givenUp.Store(err != nil || l.snapshots > maxSnapshots || l.snapshotBytes > maxSnapshotBytes)
	return state
}
