package report

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestACallShowsWhatTheModelGotOnlyIfThatDiffers(t *testing.T) {
	call := windtunnel.Call{Tool: "lookup", Result: json.RawMessage(`{"status":"overdue"}`), Witnessed: true}
	call.Shown = &windtunnel.Shown{Text: `{ "status": "overdue" }`}
	if e := callEvent(&windtunnel.Trace{}, call, 1); e.Shown != nil {
		t.Errorf("the same JSON is shown again, as %s", *e.Shown)
	}
	call.Shown = &windtunnel.Shown{Text: "Error", Lost: true}
	if e := callEvent(&windtunnel.Trace{}, call, 1); e.Shown == nil || *e.Shown != "Error" || !slices.Contains(e.Badges, "never reached the model") {
		t.Errorf("got %+v", e)
	}
}
