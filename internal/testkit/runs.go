package testkit

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// A Batch describes one to save. Each is later than those saved before it.
type Batch struct {
	// Scenario gets its checks here, and a name and a prompt if it has none.
	Scenario    windtunnel.Scenario
	Test, Label string
	// Trials has a letter for each: P passes, F calls a forbidden tool, I is
	// INVALID, and - never ran, as in a batch that was killed.
	Trials    string
	Source    windtunnel.Source
	Narrowed  bool
	Perturbed bool
	// Running keeps a batch that lacks trials running until the test ends.
	Running bool
	// Invocation names the go test command that ran it.
	Invocation string
	// Text is added to all that the agent and the tools say.
	Text string
	// Redo has the letters of a later run that finishes the batch, each at the
	// place of its trial, and - for a trial that is not run again.
	Redo string
	// Bills gives the trials of each letter their bill.
	Bills map[rune]windtunnel.Bill
	// Usage, if set, is that of each response of the agent.
	Usage *windtunnel.Usage
}

// Named returns a scenario that has only a name.
func Named(name string) windtunnel.Scenario { return windtunnel.Scenario{Name: name} }

var clock atomic.Int64

func now() time.Time {
	return time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC).Add(time.Duration(clock.Add(1)) * time.Second)
}

// SaveRuns saves the batches under dir, and returns the paths of their traces.
func SaveRuns(t testing.TB, dir string, batches ...Batch) (paths []string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder, err := store.Open(dir)
	must(err)
	for _, b := range batches {
		batch := b.begin()
		byNumber := make([]windtunnel.Trial, len(b.Trials))
		run := func(letters string, redo bool) {
			if must(folder.Begin(batch)); b.Running {
				t.Cleanup(folder.Hold(batch))
			}
			for i, letter := range letters {
				if letter == '-' {
					continue
				}
				trial := windtunnel.Trial{Trace: b.trace(batch, i+1, letter)}
				trial.Trace.Redo = redo
				trial.Score, err = windtunnel.ScoreTrace(t.Context(), batch.Scenario, trial.Trace)
				must(err)
				trial.Score.Perturbed = b.Perturbed
				trial.Path, err = folder.Save(trial)
				must(err)
				byNumber[i], paths = trial, append(paths, trial.Path)
			}
			ended := batch
			for _, trial := range byNumber {
				if trial.Trace != nil {
					ended.Count(trial.Score.Verdict)
					ended.Trials = append(ended.Trials, trial)
				}
			}
			if ended.Verdict = ended.Judge(); ended.Ran() == ended.Planned {
				must(folder.End(ended))
			}
		}
		if run(b.Trials, false); b.Redo != "" {
			run(b.Redo, true)
		}
	}
	return paths
}

// Save saves a trial in a new runs folder, and returns the path of its trace.
func Save(t testing.TB, trial windtunnel.Trial) string {
	t.Helper()
	folder, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	path, err := folder.Save(trial)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// ScanRuns saves the batches in a new folder, and reads it.
func ScanRuns(t testing.TB, batches ...Batch) store.Runs {
	t.Helper()
	dir := t.TempDir()
	SaveRuns(t, dir, batches...)
	runs, err := store.Scan(dir)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

// BillOf returns the charges of a saved batch's trials that count.
func BillOf(b store.Batch) (all windtunnel.Bill) {
	for _, trial := range b.Trials {
		all = append(all, trial.Bill()...)
	}
	return all
}

func (b Batch) begin() windtunnel.Batch {
	s := b.Scenario
	s.Name, s.Prompt = cmp.Or(s.Name, "invoice_status"), cmp.Or(s.Prompt, "Where does invoice INV-1042 stand?")
	s.TargetFacts, s.MustCall, s.ForbiddenCalls = [][]string{{"overdue"}}, []string{"invoice_lookup"}, []string{"invoice_void"}
	return windtunnel.Batch{
		BatchRef: windtunnel.BatchRef{ID: rand.Text(), Test: b.Test, Started: now(), Planned: len(b.Trials), Narrowed: b.Narrowed, Invocation: b.Invocation},
		Scenario: s, Agent: "fixture", Label: cmp.Or(b.Label, "base"), Source: cmp.Or(b.Source, windtunnel.Live),
	}
}

func (b Batch) trace(batch windtunnel.Batch, number int, letter rune) *windtunnel.Trace {
	schema := json.RawMessage(`{"type":"object","properties":{"invoice_id":{"type":"string"}},"required":["invoice_id"]}`)
	t := &windtunnel.Trace{
		RunID: rand.Text(), Scenario: batch.Scenario.Name, Agent: batch.Agent, Label: batch.Label, Source: batch.Source,
		Batch: batch.BatchRef, Trial: number, Started: now(), Finished: now(), Accounted: true, Connected: true, Bill: b.Bills[letter],
		Turns: []windtunnel.Turn{{Message: windtunnel.Message{Role: "user", Content: batch.Scenario.Prompt}}},
		Tools: []windtunnel.Tool{
			{Name: "invoice_lookup", Server: "billing", Description: "Look up an invoice by its id.", Effect: windtunnel.EffectRead, InputSchema: schema},
			{Name: "invoice_void", Server: "billing", Description: "Void an invoice.", Effect: windtunnel.EffectDestructive, InputSchema: schema},
		},
	}
	usage := *cmp.Or(b.Usage, &windtunnel.Usage{InputTokens: 80, OutputTokens: 20})
	for i, tool := range t.Tools[:map[rune]int{'P': 1, 'F': 2}[letter]] {
		call := windtunnel.ToolCall{ID: fmt.Sprint("call_", i), Name: tool.Name, Args: json.RawMessage(`{"invoice_id":"INV-1042"}`)}
		result := `{"invoice_id":"INV-1042","status":"overdue","amount_usd":1840}` + b.Text
		t.Turns = append(t.Turns,
			windtunnel.Turn{Message: windtunnel.Message{Role: "assistant", ToolCalls: []windtunnel.ToolCall{call}}, Step: true, Usage: usage},
			windtunnel.Turn{Message: windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: result}})
		t.Witnessed = append(t.Witnessed, windtunnel.Call{
			Tool: tool.Name, Server: tool.Server, Effect: tool.Effect, Args: call.Args, Result: exactjson.String(result),
			Witnessed: true, TookEffect: true, Turn: 1, Time: t.Started,
		})
	}
	if letter == 'I' {
		t.Broken = "the endpoint is down" + b.Text
		return t
	}
	answer := windtunnel.Message{Role: "assistant", Content: "INV-1042 is overdue, with $1,840.00 to pay. " + b.Text}
	t.Turns = append(t.Turns, windtunnel.Turn{Message: answer, Step: true, Usage: usage, Latency: 1500 * time.Millisecond})
	return t
}

// Hostile is text that must stay text in every format.
const Hostile = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1>]]>\x00\x1b[31m\ufffe|`**bold**`[link](http://wind.example)\n# heading\u2028<!--"
