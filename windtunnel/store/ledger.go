package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/version"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const ledgerVersion = 1

// A Row is the ledger's record of a finished batch, as it was scored then.
type Row struct {
	Time                   time.Time
	Scenario, Label, Model string
	Pack, Owner            string
	Test, BatchID          string // empty in rows of other tools
	Source                 windtunnel.Source
	Verdict                windtunnel.Verdict
	Runs, Passed           int
	RunIDs                 []string
	GitSHA                 string
}

type rowFile struct {
	Version    int                          `json:"windtunnel_ledger"`
	Time       moment                       `json:"ts"`
	Scenario   string                       `json:"scenario_id"`
	Pack       *string                      `json:"pack"`
	Owner      *string                      `json:"owner"`
	Label      string                       `json:"label"`
	Model      string                       `json:"model"`
	Quant      string                       `json:"quant"`
	Verdict    windtunnel.Verdict           `json:"verdict"`
	Gate       []windtunnel.Layer           `json:"gate_layers"`
	Runs       int                          `json:"runs"`
	Passed     *int                         `json:"passed"`
	PassRate   float64                      `json:"pass_rate"`
	StdDev     float64                      `json:"stddev"`
	LayerRates map[windtunnel.Layer]float64 `json:"layer_pass_rates"`
	Robustness *float64                     `json:"robustness_pass_rate"`
	Cost       *costFile                    `json:"failure_cost"`
	Risk       float64                      `json:"failure_risk"`
	RunIDs     []string                     `json:"run_ids"`
	Origin     *string                      `json:"origin"`
	GitSHA     *string                      `json:"git_sha"`
	Tool       string                       `json:"wt_version"`
	Batch      batchFile                    `json:"batch,omitzero"`
	Source     windtunnel.Source            `json:"model_source,omitempty"`
	Broken     string                       `json:"broken,omitempty"`
	Redone     []int                        `json:"redone,omitempty"`
	USD        *float64                     `json:"cost_usd,omitempty"`
}

func newRow(b windtunnel.Batch) rowFile {
	b = maskBatch(secret.Known(), b)
	s, runs := b.Scenario, float64(max(1, b.Ran()))
	rate := float64(b.Passed) / runs
	row := rowFile{
		Version: ledgerVersion, Time: moment{stamp(time.Now())}, Scenario: s.Name, Pack: optional(s.Pack), Owner: optional(s.Owner),
		Label: b.Label, Model: cmp.Or(b.Model, unknown), Quant: unknown, Verdict: b.Verdict, Gate: gateLayers(s),
		Runs: b.Ran(), Passed: &b.Passed, PassRate: rate, StdDev: math.Sqrt(rate * (1 - rate)),
		LayerRates: map[windtunnel.Layer]float64{}, Cost: encodeCost(s.Cost),
		RunIDs: list(convert(b.Trials, func(t windtunnel.Trial) string { return t.Trace.RunID })),
		GitSHA: optional(gitSHA()), Tool: version.String(), Batch: encodeBatch(b.BatchRef), Source: b.Source, Broken: b.Broken,
	}
	for _, l := range windtunnel.Layers() {
		passed := 0
		for _, t := range b.Trials {
			if t.Score.Layer(l).Passed {
				passed++
			}
		}
		row.LayerRates[l] = float64(passed) / runs
	}
	for _, t := range b.Trials {
		if t.Trace.Redo {
			row.Redone = append(row.Redone, t.Trace.Trial)
		}
	}
	if usd, known := b.Bill().USD(); known {
		row.USD = &usd
	}
	if b.Verdict != windtunnel.Invalid {
		row.Risk = b.Risk(s.Cost)
		if isPerturbed(b) {
			row.Robustness = &rate
		}
	}
	for _, tag := range s.Tags {
		if ref, ok := strings.CutPrefix(tag, "origin:"); ok && row.Origin == nil {
			row.Origin = &ref
		}
	}
	return row
}

// gitSHA is the commit of the working folder, or "" outside a repository.
var gitSHA = sync.OnceValue(func() string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "git", "rev-parse", "--short", "HEAD").Output() // no commit is no error
	return strings.TrimSpace(string(out))
})

func appendRow(dir string, row rowFile) (err error) {
	line, err := marshal(row, false)
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, ".ledger.lock"), flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	f, err := os.OpenFile(filepath.Join(dir, disk.LedgerFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	// A writer that was killed may have left half a line, which must not swallow this one.
	if last := make([]byte, 1); info.Size() > 0 {
		if _, err := f.ReadAt(last, info.Size()-1); err != nil {
			return err
		}
		if last[0] != '\n' {
			line = append([]byte("\n"), line...)
		}
	}
	_, err = f.Write(line)
	return err
}

// loadLedger reads a ledger. It returns every row that it can read, even with
// an error, which names each line that it cannot.
func loadLedger(path string) ([]Row, error) {
	text, err := disk.ReadText(path)
	if err != nil {
		return nil, err
	}
	var rows []Row
	var errs []error
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		if row, err := decodeRow([]byte(line)); err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: %w", path, number, err))
		} else {
			rows = append(rows, row)
		}
	}
	return rows, errors.Join(errs...)
}

func decodeRow(line []byte) (Row, error) {
	var f rowFile
	err := unmarshal(line, &f)
	if err := cmp.Or(checkVersion("windtunnel_ledger", f.Version, ledgerVersion), err); err != nil {
		return Row{}, err
	}
	if f.Scenario == "" {
		return Row{}, errors.New("not a row of the ledger: it lacks scenario_id")
	}
	row := Row{
		Time: f.Time.Time, Scenario: f.Scenario, Label: f.Label, Model: known(f.Model),
		Pack: *cmp.Or(f.Pack, new("")), Owner: *cmp.Or(f.Owner, new("")), GitSHA: *cmp.Or(f.GitSHA, new("")),
		Test: f.Batch.Test, BatchID: f.Batch.ID, Source: cmp.Or(f.Source, windtunnel.Live),
		Verdict: f.Verdict, Runs: f.Runs, RunIDs: f.RunIDs,
	}
	// Unversioned rows have no count of passes; the outcome's rate stands for it.
	row.Passed = *cmp.Or(f.Passed, new(int(math.Round(f.LayerRates[windtunnel.Outcome]*float64(f.Runs)))))
	return row, nil
}
