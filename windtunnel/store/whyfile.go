package store

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	whyVersion = 1
	whySuffix  = ".why.json"
)

type whyFile struct {
	Version   int               `json:"windtunnel_why"`
	RunID     string            `json:"run_id"`
	Answer    WhyAnswer         `json:"answer"`
	Step      *int              `json:"decisive_step"`
	Reason    string            `json:"reason,omitempty"`
	Responses int               `json:"responses"`
	Forks     []forkTallyFile   `json:"forks"`
	Response  string            `json:"response,omitempty"`
	Instead   []alternativeFile `json:"instead,omitempty"`
	Label     string            `json:"variant_id"`
	Requests  int               `json:"live_requests"`
}

type forkTallyFile struct {
	Served  int `json:"served"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Invalid int `json:"invalid"`
}

type alternativeFile struct {
	Response string `json:"response"`
	Forks    int    `json:"forks"`
}

// SaveWhy writes w beside the trace at tracePath, in place of any earlier one, and returns the file's path.
func SaveWhy(tracePath string, w Why) (path string, err error) {
	return whyPath(tracePath), writeJSON(whyPath(tracePath), w)
}

// LoadWhy reads what WT_WHY has saved beside the trace at tracePath. If it has saved nothing, the error wraps [fs.ErrNotExist].
func LoadWhy(tracePath string) (Why, error) {
	return load(whyPath(tracePath), func(data []byte) (Why, error) {
		var w Why
		err := w.UnmarshalJSON(data)
		return w, err
	})
}

func whyPath(tracePath string) string { return strings.TrimSuffix(tracePath, ".json") + whySuffix }

// MarshalJSON returns w as its file has it, with credentials masked.
func (w Why) MarshalJSON() ([]byte, error) {
	secrets := secret.Known()
	f := whyFile{
		Version: whyVersion, RunID: w.RunID, Answer: w.Answer, Reason: secrets.Mask(w.Reason), Responses: w.Responses,
		Forks:    list(convert(w.Forks, func(f ForkTally) forkTallyFile { return forkTallyFile{f.Served, f.Passed, f.Failed, f.Invalid} })),
		Response: secrets.Mask(w.Response), Label: secrets.MaskName(w.Label), Requests: w.Requests,
		Instead: convert(w.Instead, func(a Alternative) alternativeFile { return alternativeFile{secrets.Mask(a.Response), a.Forks} }),
	}
	if w.Step > 0 {
		f.Step = &w.Step
	}
	return marshal(f, false)
}

// UnmarshalJSON reads the text of a file that WT_WHY has saved.
func (w *Why) UnmarshalJSON(data []byte) error {
	var f whyFile
	err := unmarshal(data, &f)
	slices.SortFunc(f.Forks, func(a, b forkTallyFile) int { return cmp.Compare(a.Served, b.Served) })
	if err := cmp.Or(checkVersion("windtunnel_why", f.Version, whyVersion), err, f.check()); err != nil {
		return err
	}
	*w = Why{
		RunID: f.RunID, Answer: f.Answer, Reason: f.Reason, Responses: f.Responses, Response: f.Response, Label: f.Label, Requests: f.Requests,
		Instead: convert(f.Instead, func(a alternativeFile) Alternative { return Alternative(a) }),
		Forks: convert(f.Forks, func(f forkTallyFile) ForkTally {
			return ForkTally{f.Served, windtunnel.Tally{Passed: f.Passed, Failed: f.Failed, Invalid: f.Invalid}}
		}),
	}
	if f.Step != nil {
		w.Step = *f.Step
	}
	return nil
}

func (f whyFile) check() error {
	const mostForks = 1 << 29 // so that no sum of counts overflows
	sameStep := func(a, b forkTallyFile) bool { return a.Served == b.Served }
	impossible := func(t forkTallyFile) bool {
		return min(t.Served, t.Passed, t.Failed, t.Invalid) < 0 || max(t.Passed, t.Failed, t.Invalid) > mostForks || t.Served > f.Responses
	}
	switch {
	case f.RunID == "" || !slices.Contains([]WhyAnswer{DecisiveStep, FailsFromStart, NoOneStep, DoesNotFailAgain, Undecided}, f.Answer):
		return errors.New("not a result of WT_WHY: it lacks run_id, or a known answer")
	case (f.Answer == DecisiveStep) != (f.Step != nil) || f.Step != nil && (*f.Step < 1 || *f.Step > f.Responses):
		return errors.New("decisive_step must be one of the responses if that is the answer, and otherwise null")
	case slices.ContainsFunc(f.Forks, impossible):
		return errors.New("forks has an impossible count, or serves more responses than there are")
	case len(slices.CompactFunc(slices.Clone(f.Forks), sameStep)) < len(f.Forks):
		return errors.New("forks counts one step twice")
	}
	return nil
}
