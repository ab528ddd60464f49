package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// xmlLine and xmlBlock escape what XML cannot hold, which package junit does not.
func xmlLine(s string) string  { return display.Line(s, 1000) }
func xmlBlock(s string) string { return display.Block(s, 16000) }

// writeJUnit gives each scenario and label a suite, with a case for each trial
// and one for the verdict. FAIL is a failure and INVALID an error.
func (s *summary) writeJUnit(w io.Writer) error {
	all := junit.Testsuites{Name: "windtunnel"}
	for _, l := range s.Labels {
		for _, r := range l.Scenarios {
			all.AddSuite(r.suite(len(all.Suites)))
		}
	}
	if s.Problem != "" { // a file without a case would show as green
		suite := junit.Testsuite{Name: "runs", ID: len(all.Suites), Time: seconds(0)}
		suite.AddTestcase(junit.Testcase{Classname: suite.Name, Name: "any_batch", Error: &junit.Result{Message: s.Problem}})
		all.AddSuite(suite)
	}
	if len(s.Unreadable) > 0 {
		suite := junit.Testsuite{Name: "unreadable", ID: len(all.Suites), Time: seconds(0)}
		for i, problem := range s.Unreadable {
			suite.AddTestcase(junit.Testcase{Classname: suite.Name, Name: fmt.Sprint("file_", i+1), Error: &junit.Result{Message: xmlLine(problem)}})
		}
		all.AddSuite(suite)
	}
	if _, err := io.WriteString(w, `<?xml version="1.0" encoding="UTF-8"?>`+"\n"); err != nil {
		return err
	}
	return all.WriteXML(w)
}

func (r *result) suite(id int) junit.Testsuite {
	suite := junit.Testsuite{Name: xmlLine(display.Name(r.Label() + "/" + r.Title())), ID: id}
	suite.SetTimestamp(r.Started)
	suite.AddProperty("label", xmlLine(display.Name(r.Label())))
	suite.AddProperty("verdict", string(r.Verdict))
	suite.AddProperty("model_source", xmlLine(string(r.Source)))
	if r.USD != nil && r.cost.Priced() {
		suite.AddProperty("mean_cost_usd", fmt.Sprintf("%.6f", *r.USD))
	}
	var total time.Duration
	for i, t := range r.batch.Trials {
		c := junit.Testcase{Classname: suite.Name, Name: display.TrialName(r.number(i), r.Planned), Time: seconds(t.Latency)}
		switch {
		case t.Verdict == windtunnel.Pass:
		case t.Verdict == windtunnel.Invalid:
			c.Error = explain(t)
		case r.Verdict.Passed(): // MinPassRate or a Reliability tolerates it
			c.Skipped = explain(t)
		default:
			c.Failure = explain(t)
		}
		suite.AddTestcase(c)
		total += t.Latency
	}
	verdict := junit.Testcase{Classname: suite.Name, Name: "verdict", Time: seconds(0)}
	message := &junit.Result{Type: string(r.Verdict), Message: xmlLine(strings.TrimSuffix(fmt.Sprintf("%s: passed %s; %s", r.Verdict, r.Score(), r.notes()), "; "))}
	switch r.Verdict {
	case windtunnel.Fail:
		verdict.Failure = message
	case windtunnel.Invalid:
		verdict.Error = message
	default:
		verdict.SystemOut = &junit.Output{Data: message.Message}
	}
	suite.AddTestcase(verdict)
	suite.Time = seconds(total)
	return suite
}

// number is a trial's number in its batch, or its place where batches are pooled.
func (r *result) number(i int) int { return max(r.batch.Trials[i].Trial, i+1) }

func explain(t store.Summary) *junit.Result {
	score, err := store.LoadScore(t.Path)
	if err != nil {
		return &junit.Result{Type: string(t.Verdict), Message: xmlLine(err.Error())}
	}
	var text strings.Builder
	for _, l := range windtunnel.Layers() {
		if layer := score.Layer(l); layer.Failed() {
			fmt.Fprintf(&text, "%s: %s\n", l, cmp.Or(layer.Detail, "failed"))
		}
	}
	layer, detail := digest.FirstFault(score)
	return &junit.Result{Type: string(t.Verdict), Message: xmlLine(string(layer) + ": " + detail), Data: xmlBlock(text.String()) + "trace: " + xmlLine(display.Name(t.Path))}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
