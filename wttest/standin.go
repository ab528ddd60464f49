package wttest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A ModelMode says where the agent's model responses come from.
type ModelMode string

// The modes, as WT_MODEL_MODE names them. Recordings are kept in the package's
// testdata/recordings/<test>/<scenario>.json.
const (
	Live   ModelMode = "live"   // ask the real model
	Record ModelMode = "record" // ask it, and save its side of the exchange
	Replay ModelMode = "replay" // serve what was saved, with no network
)

func (m ModelMode) known() bool { return m == Live || m == Record || m == Replay }

func (e *envReader) modelMode(given ModelMode) ModelMode {
	const want = "live, record or replay"
	if given != "" && !given.known() {
		e.errs = append(e.errs, fmt.Errorf("Options.ModelMode %q is not %s", given, want))
	}
	return cmp.Or(read(e, "WT_MODEL_MODE", want, func(s string) (ModelMode, bool) { return ModelMode(s), ModelMode(s).known() }), given, Live)
}

// modeSetting names the mode as the user set it.
func (set settings) modeSetting() string {
	if getenv("WT_MODEL_MODE") != "" {
		return "WT_MODEL_MODE=" + string(set.ModelMode)
	}
	return fmt.Sprintf("Options.ModelMode %q (WT_MODEL_MODE overrides it)", set.ModelMode)
}

// chooseStandIn returns what takes the place of the model's provider, if anything
// must, and readies the plan to save a recording. It ends the test if the mode
// cannot be honoured.
func (p *plan) chooseStandIn(t *testing.T) windtunnel.StandIn {
	t.Helper()
	caps, mode, given := windtunnel.CapabilitiesOf(p.options.Runtime), p.settings.ModelMode, p.settings.StandIn
	switch {
	case given.Start != nil && mode == Replay && cmp.Or(given.Source, windtunnel.Live) == windtunnel.Live:
		fatalf(t, "%s cannot be honoured: Options.StandIn reaches a live model", p.settings.modeSetting())
	case given.Start != nil:
		if mode != Live {
			logf(t, "Options.StandIn is set, so %s does not apply", p.settings.modeSetting())
		}
		return given
	case mode == Replay && p.target != nil:
		fatalf(t, "%s needs the live model, which %s rules out; set WT_MODEL_MODE=live", p.target.forkSetting, p.settings.modeSetting())
	case mode == Live || p.target != nil: // a fork is never recorded
	case !caps.StandIn:
		fatalf(t, "%s cannot be honoured: runtime %s does not reach its model through a stand-in", p.settings.modeSetting(), caps.Name)
	case mode == Replay:
		return mockmodel.Replay(recordingPath(t, p.scenario), mockmodel.Ignore(p.settings.ReplayIgnore...))
	case p.runsEveryTrial(t):
		return p.record(recordingPath(t, p.scenario))
	default:
		logf(t, "-run or -skip leaves trials out, so the model is live and %s stays as it is", recordingPath(t, p.scenario))
	}
	_, servesItself := p.options.Runtime.(windtunnel.ModelSeam) // as the built-in loop serves a fork's responses
	if caps.StandIn && (!caps.OwnSteps || p.target != nil && !servesItself || p.options.Intercept || needsStandIn(drawOf(p.scenario, nil), caps)) {
		return mockmodel.PassThrough()
	}
	return windtunnel.StandIn{}
}

// record returns a stand-in whose recording is saved if the batch is sound.
// A batch that fails is: its replay shows the failure again.
func (p *plan) record(path string) windtunnel.StandIn {
	standIn, save := mockmodel.Record(path)
	p.afterBatch = func(t *testing.T, batch windtunnel.Batch) {
		if batch.Verdict == windtunnel.Invalid {
			logf(t, "the batch is INVALID, so nothing is recorded and %s stays as it was", path)
		} else if err := save(); err != nil {
			errorf(t, "%v", err)
		} else {
			logf(t, "recorded %s in %s", display.Plural(len(batch.Trials), "trial"), path)
		}
		standIn, save = mockmodel.Record(path) // a later batch of the plan takes this one's place
	}
	return windtunnel.StandIn{Source: standIn.Source, Start: func(ctx context.Context) (windtunnel.ModelServer, error) { return standIn.Start(ctx) }}
}

// recordedTrials returns how many trials a stand-in has a recording of, which is 0 for most.
func recordedTrials(standIn windtunnel.StandIn) int {
	if standIn.Trials == nil {
		return 0
	}
	return standIn.Trials()
}

// needsStandIn reports whether a scenario has a perturbation that only a stand-in can deliver.
func needsStandIn(s windtunnel.Scenario, caps windtunnel.Capabilities) bool {
	return slices.ContainsFunc(s.Perturbations, func(p windtunnel.Perturbation) bool {
		return p.Kind() == windtunnel.OnModel || p.Kind() == windtunnel.OnHistory && !caps.History
	})
}

func (p plan) runsEveryTrial(t *testing.T) bool {
	selected := runFilter(t)
	for n := range p.options.Trials {
		if !selected(display.TrialName(n+1, p.options.Trials)) {
			return false
		}
	}
	return true
}

// recordingUses holds a recordingUse for each file that a running test has taken.
var recordingUses sync.Map

type recordingUse struct {
	t    *testing.T
	path string
}

// recordingPath names the recording of a scenario in a test. A test that runs
// the scenario again gets another file.
func recordingPath(t *testing.T, s windtunnel.Scenario) string {
	stem := filepath.Join("testdata", "recordings")
	for _, name := range append(strings.Split(t.Name(), "/"), s.Name) {
		safe := disk.SafeName(name)
		if safe != name { // it must not meet another name that was changed alike
			sum := sha256.Sum256([]byte(name))
			safe = fmt.Sprintf("%s_%x", safe, sum[:4])
		}
		stem = filepath.Join(stem, safe)
	}
	use := recordingUse{t, stem + ".json"}
	for n := 2; ; n++ {
		if _, taken := recordingUses.LoadOrStore(use, nil); !taken {
			t.Cleanup(func() { recordingUses.Delete(use) })
			return use.path
		}
		use.path = fmt.Sprintf("%s+%d.json", stem, n)
	}
}
