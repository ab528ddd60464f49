package report_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/report"
)

// runDraws saves a generated batch with a trial for each letter. At P a scripted agent says the draw's code.
func runDraws(t *testing.T, dir, test, label, verb string, seed uint64, trials string) windtunnel.Batch {
	t.Helper()
	s := windtunnel.Generate("code", func(r *rand.Rand) windtunnel.Scenario {
		code := fmt.Sprint("QX-", 100000+r.IntN(900000))
		return windtunnel.Scenario{Prompt: verb + " " + code, TargetFacts: [][]string{{code}}}
	})
	n := 0
	agent := runtimes.Func(func(context.Context, windtunnel.Setup, windtunnel.Request) (windtunnel.Reply, error) {
		if n++; trials[n-1] != 'P' {
			return windtunnel.Reply{Text: "It is QX-1."}, nil
		}
		d, err := s.Draw(seed, n)
		return windtunnel.Reply{Text: "It is " + d.TargetFacts[0][0] + "."}, err
	}, runtimes.Scripted())
	return testkit.Run(t, s, windtunnel.Options{Runtime: agent, Store: folderAt(t, dir), Test: test, Label: label, Seed: &seed, Trials: len(trials), Parallel: 1})
}

func TestAFailedDrawIsHeldOnlyAgainstAPassOfTheSameDraw(t *testing.T) {
	for name, seed := range map[string]uint64{"the same seed": 1, "another seed": 2} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			base := runDraws(t, dir, "", "main", "Repeat", seed, "PPP")
			next := runDraws(t, dir, "", "next", "Repeat", 1, "PFP")
			html := written(t, scanned(t, dir), "html")
			detail := gjson.Get(detailsScript.FindStringSubmatch(html)[1], next.Trials[1].Trace.RunID)
			want := ""
			if seed == 1 {
				want = base.Trials[1].Trace.RunID
			}
			if got := detail.Get("passing").Str; got != want || want == "" && detail.Get("parting").Exists() {
				t.Errorf("it parts from %q, want %q: %s", got, want, detail.Get("parting"))
			}
			testkit.Holds(t, detail.Raw, "2 of seed 1", "another draw passed", "!sampler_variance")
			_, cells, _ := strings.Cut(html, `<script class="cells" type="application/json">`)
			for _, trial := range next.Trials {
				testkit.Holds(t, gjson.Get(cells, "1.prompts").Raw, trial.Trace.UserTurns()[0])
			}
		})
	}
}

func TestOtherDrawsAreNoOtherTask(t *testing.T) {
	dir := t.TempDir()
	runDraws(t, dir, "TestOld", "main", "Repeat", 1, "PPP")
	runDraws(t, dir, "TestNew", "next", "Repeat", 2, "PPP")
	runs := scanned(t, dir)
	testkit.Holds(t, written(t, runs, "text"), "1 scenario under 2 labels")
	if c, err := report.Compare(runs, "main", "next"); err != nil || c.Regressed() {
		t.Errorf("the comparison finds a regression, or fails: %v", err)
	}
	base, err := baseline.New(runs, "main")
	if err != nil {
		t.Fatal(err)
	}
	if d, err := base.Gate(runs, baseline.Options{Label: "next"}); err != nil || d.Verdict == baseline.Worse {
		t.Errorf("the gate gives %v, %v", d, err)
	}
}

func TestOneDrawWithTwoPromptsIsTwoTasks(t *testing.T) {
	dir := t.TempDir()
	runDraws(t, dir, "TestOld", "main", "Repeat", 1, "PP")
	runDraws(t, dir, "TestNew", "next", "Spell", 1, "PP")
	testkit.Holds(t, written(t, scanned(t, dir), "text"), "2 scenarios under 2 labels")
}
