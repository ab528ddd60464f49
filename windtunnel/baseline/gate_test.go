package baseline_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// suite returns a batch for each word, which spells its trials. They are named s0, s1 and so on.
func suite(words string) (batches []testkit.Batch) {
	for i, trials := range strings.Fields(words) {
		batches = append(batches, testkit.Batch{Scenario: testkit.Named(fmt.Sprint("s", i)), Trials: trials})
	}
	return batches
}

// with returns the batches after a change to the first.
func with(batches []testkit.Batch, change func(*testkit.Batch)) []testkit.Batch {
	batches = slices.Clone(batches)
	change(&batches[0])
	return batches
}

func baselineOf(t *testing.T, runs store.Runs) *baseline.Baseline {
	t.Helper()
	b, err := baseline.New(runs, "")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func decide(t *testing.T, b *baseline.Baseline, runs store.Runs) *baseline.Decision {
	t.Helper()
	d, err := b.Gate(runs, baseline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func gate(t *testing.T, before, after []testkit.Batch) *baseline.Decision {
	t.Helper()
	return decide(t, baselineOf(t, testkit.ScanRuns(t, before...)), testkit.ScanRuns(t, after...))
}

func written(t *testing.T, d *baseline.Decision, format string) string {
	t.Helper()
	var text strings.Builder
	if err := d.Write(&text, format); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestWhatTheGateSays(t *testing.T) {
	times, pair := strings.Repeat, suite("PPPPP PPPPP")
	source := func(s windtunnel.Source) func(*testkit.Batch) { return func(b *testkit.Batch) { b.Source = s } }
	inTest := func(name string) func(*testkit.Batch) { return func(b *testkit.Batch) { b.Test = name } }
	stated := func(b *testkit.Batch) { b.Scenario.Reliability = windtunnel.Reliability{Accept: 0.95, Reject: 0.75} }
	one := suite("PPPPP")
	for name, c := range map[string]struct {
		before, after []testkit.Batch
		want          baseline.Verdict
		shows         string
	}{
		"many trials that all pass are no worse":  {suite(times("PPPPP ", 10)), suite(times("PPPPP ", 10)), baseline.NoWorse, "100% to 100%: 0 points (95% interval -7."},
		"a few cannot tell":                       {pair, pair, baseline.CannotTell, "do not rule out a fall of 10 points"},
		"one trial a side can show nothing":       {suite("P"), suite("F"), baseline.CannotTell, "a fall of any size"},
		"a rise is no worse":                      {suite(times("PFFFF ", 5)), suite(times("PPPPP ", 5)), baseline.NoWorse, "+80.0 points"},
		"small falls everywhere add up":           {suite(times("PPPPP ", 8)), suite(times("PPPPF ", 8)), baseline.Worse, "fell across the suite"},
		"rises elsewhere hide no collapse":        {suite("PPPPP PPFFF PPFFF"), suite("FFFFF PPPPP PPPPP"), baseline.Worse, "s0 fell from 5/5 to 0/5, by more than noise"},
		"a suspect scenario rules out no worse":   {suite(times("PPP ", 40)), suite("FFF " + times("PPP ", 39)), baseline.CannotTell, "s0 fell from 3/3 to 0/3, which can be noise"},
		"it says where no collapse could be seen": {suite("PPP PPPPP"), suite("PPP PPPPP"), baseline.CannotTell, "In 1 of the 2 scenarios"},
		"a lone scenario has the whole risk":      {suite("PPP"), suite("FFF"), baseline.Worse, "(p = 0.05)"},
		"more trials of a hard one are no fall":   {suite("PFFFF " + times("P", 40)), suite(times("PFFFF", 8) + " PPPPP"), baseline.CannotTell, "60% to 60%"},

		"a missing scenario is red":           {pair, one, baseline.Worse, "s1 is missing"},
		"so is an INVALID one":                {pair, suite("PPPPI PPPPP"), baseline.Worse, "s0 is INVALID"},
		"and one that was killed":             {pair, suite("PPPP- PPPPP"), baseline.Worse, "s0 is INVALID"},
		"and a new one that is INVALID":       {one, suite("PPPPP I"), baseline.Worse, "s1 is INVALID"},
		"and a replay":                        {pair, with(pair, source(windtunnel.Replayed)), baseline.Worse, "s0 was replayed"},
		"and a script in place of the model":  {pair, with(pair, source(windtunnel.Scripted)), baseline.Worse, "s0 ran on a scripted model"},
		"and a missed reliability":            {with(suite("FF"), stated), with(suite("FF"), stated), baseline.Worse, "missed its stated reliability"},
		"a script on both sides is called so": {with(pair, source(windtunnel.Scripted)), with(pair, source(windtunnel.Scripted)), baseline.CannotTell, "The model is scripted"},
		"a batch that was redone counts":      {pair, with(suite("PPPPI PPPPP"), func(b *testkit.Batch) { b.Redo = "----P" }), baseline.CannotTell, "100% to 100%"},
		"a new scenario is only listed":       {one, suite("PPPPP FFFFF"), baseline.CannotTell, "- s1: 0/5"},

		"a renamed test keeps its scenarios": {with(one, inTest("TestOld")), with(suite("FFFFF"), inTest("TestNew")), baseline.Worse, "s0 fell from 5/5"},
		"two tests of a scenario stay apart": {slices.Concat(with(one, inTest("TestA")), with(one, inTest("TestB"))), with(one, inTest("TestB")), baseline.Worse, "s0 (TestA) is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			d := gate(t, c.before, c.after)
			if d.Verdict != c.want {
				t.Errorf("%s, want %s", d.Verdict, c.want)
			}
			testkit.Holds(t, written(t, d, "text"), "baseline: "+string(c.want), c.shows)
			if got := gjson.Get(written(t, d, "json"), "verdict").Str; got != string(c.want) {
				t.Errorf("the JSON says %q", got)
			}
		})
	}
}

func TestFallsAreRankedByWhatTheyCost(t *testing.T) {
	after := with(suite("PPPPF PPFFF PPPPP"), func(b *testkit.Batch) { b.Scenario.Cost.Severity = windtunnel.Critical })
	if got := gjson.Get(written(t, gate(t, suite("PPPPP PPPPP PPFFF"), after), "json"), "scenarios.#.name").Raw; got != `["s0","s1","s2"]` {
		t.Errorf("the order is %s", got)
	}
}

func TestTheGateShowsCostOnlyAsFarAsItIsKnown(t *testing.T) {
	costing := func(prices ...*float64) []testkit.Batch {
		batches := suite("PP PP")
		for i, usd := range prices {
			batches[i].Bills = map[rune]windtunnel.Bill{'P': {{Role: "agent", Model: "heron", Usage: windtunnel.Usage{InputTokens: 9}, USD: usd}}}
		}
		return batches
	}
	before := costing(new(0.1), new(0.3))
	testkit.Holds(t, written(t, gate(t, before, costing(new(0.2), new(0.4))), "text"), "A trial takes $0.30 (+50%)", "Total cost: $1.20.")
	d := gate(t, before, costing(new(0.2), nil))
	testkit.Holds(t, written(t, d, "text"), "A trial takes 200 tokens", `unknown (no price for "heron"), and at least $0.40`)
	if cost := gjson.Get(written(t, d, "json"), "cost_usd").Raw; cost != "null" {
		t.Errorf("the JSON has the cost %s", cost)
	}
}

func TestRunsOfSeveralCommitsAreNotCalledNoWorse(t *testing.T) {
	runs := testkit.ScanRuns(t, suite(strings.Repeat("PPPPP ", 10))...)
	runs.Ledger[0].GitSHA, runs.Ledger[1].GitSHA = "aaaaaaa", "bbbbbbb"
	testkit.Holds(t, written(t, decide(t, baselineOf(t, runs), runs), "text"), "cannot tell", "several commits: aaaaaaa, bbbbbbb")
}

func TestNamesAndAnswersStayTextInAComment(t *testing.T) {
	hostile := func(b *testkit.Batch) { b.Scenario.Name, b.Text = "@team "+testkit.Hostile, testkit.Hostile }
	comment := written(t, gate(t, with(suite("PPPPP P"), hostile), with(suite("FFFFF I"), hostile)), "markdown")
	for _, markup := range []string{"<", "**", "[link]", "\n# heading", "\x1b", "@team"} {
		if strings.Contains(comment, markup) {
			t.Errorf("%q is live in:\n%s", markup, comment)
		}
	}
}

func TestALargeSuiteFitsInAComment(t *testing.T) {
	if comment := written(t, gate(t, suite(strings.Repeat("P ", 200)), suite(strings.Repeat("F I ", 50))), "markdown"); strings.Count(comment, "\n") > 60 {
		t.Error(comment)
	}
}

// The gate's tests take each number of trials as given, and these batches stop on their results.
func TestBatchesThatStopEarlyKeepTheRiskToo(t *testing.T) {
	const suites = 300
	random, red := rand.New(rand.NewPCG(1, 2)), 0
	draw := func() store.Runs {
		var batches []windtunnel.Batch
		for i := range 10 {
			b := windtunnel.Batch{Label: "base", Scenario: testkit.Named(fmt.Sprint("s", i))}
			b.Scenario.Reliability = windtunnel.Reliability{Accept: 0.95, Reject: 0.75}
			for b.Verdict = windtunnel.Invalid; b.Verdict == windtunnel.Invalid; b.Verdict = b.Judge() {
				verdict := map[bool]windtunnel.Verdict{true: windtunnel.Pass, false: windtunnel.Fail}[random.Float64() < 0.93]
				b.Count(verdict)
				b.Planned++
				b.Trials = append(b.Trials, windtunnel.Trial{Trace: &windtunnel.Trace{Trial: b.Planned}, Score: windtunnel.Score{Verdict: verdict}})
			}
			batches = append(batches, b)
		}
		return store.RunsOf(batches...)
	}
	for range suites {
		if strings.Contains(written(t, decide(t, baselineOf(t, draw()), draw()), "text"), "by more than noise") {
			red++
		}
	}
	if t.Logf("%d of %d suites are red for a fall", red, suites); red > suites*baseline.DefaultRisk {
		t.Error("that is over the risk")
	}
}
