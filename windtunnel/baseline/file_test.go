package baseline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/baseline"
)

const sample = "testdata/baseline-1.json"

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func load(t *testing.T, text string) (*baseline.Baseline, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return baseline.Load(path)
}

// refresh saves the batches' baseline at path, and returns its notes.
func refresh(t *testing.T, path string, batches []testkit.Batch) string {
	t.Helper()
	notes, err := baselineOf(t, testkit.ScanRuns(t, batches...)).Save(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(notes, "\n")
}

func TestVersion1OpensWholeHoweverItWasSaved(t *testing.T) {
	clean := read(t, sample)
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, `":5,`, `": 5.0,`)} {
		b, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "copy.json")
		if _, err := b.Save(path); err != nil {
			t.Fatal(err)
		}
		if got := read(t, path); got != clean {
			t.Errorf("it is saved as:\n%s", got)
		}
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	clean := read(t, sample)
	for name, c := range map[string]struct{ from, to, want string }{
		"a later version":           {`_baseline": 1`, `_baseline": 2`, "windtunnel_baseline"},
		"a count that is missing":   {`"passed":9,`, ``, "passed"},
		"a count in quotes":         {`"passed":9`, `"passed":"9"`, "passed"},
		"more passes than trials":   {`"passed":9`, `"passed":11`, "from 0 to 10"},
		"no trials":                 {`"trials":5`, `"trials":0`, "from 1 to 1000000"},
		"too many trials":           {`"trials":5`, `"trials":1e12`, "from 1 to 1000000"},
		"a line that is doubled":    {`"refund_limit"`, `"invoice_status","test":"windtunnel.TestAgent/invoice_status"`, "twice"},
		"the marks of a merge":      {`    {"name":"refund`, "=======\n    {\"name\":\"refund", "line 6"},
		"a list without a scenario": {`"scenarios": [`, `"scenarios": [], "old": [`, "no scenario"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(t, strings.Replace(clean, c.from, c.to, 1))
			if err == nil {
				t.Fatal("it loads")
			}
			testkit.Holds(t, err.Error(), "baseline.json", c.want)
		})
	}
}

func TestABaselineNeedsSoundSamples(t *testing.T) {
	_, err := baseline.New(testkit.ScanRuns(t, with(suite("PP PI P- FF"), func(b *testkit.Batch) { b.Source = windtunnel.Replayed })...), "")
	if err == nil || strings.Contains(err.Error(), "s3") {
		t.Fatal(err)
	}
	testkit.Holds(t, err.Error(), "s0 was replayed", "s1 is INVALID (integrity: ", "the endpoint is down", "s2 is INVALID")
}

func TestARefreshChangesOnlyTheLinesOfScenariosThatChanged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	refresh(t, path, suite("PPP PPF PPP"))
	before := strings.Split(read(t, path), "\n")
	refresh(t, path, suite("PPP PPP PPP"))
	for i, line := range strings.Split(read(t, path), "\n") {
		if changed := line != before[i]; changed != strings.Contains(line, `"s1"`) {
			t.Errorf("%s\nbecame\n%s", before[i], line)
		}
	}
}

func TestARefreshSaysWhenItLowersTheBar(t *testing.T) {
	for name, c := range map[string]struct {
		after []testkit.Batch
		want  string // empty if it must not say so
	}{
		"the same counts do not":    {suite("PPPP PPPF"), ""},
		"nor does a rise":           {suite("PPPP PPPP FFFF"), ""},
		"one pass less does":        {suite("PPPF PPPF"), "lowers the bar: the pass rate goes from 87.5% to 75%"},
		"and a fall beside a rise":  {suite("PPPF PPPP"), "lowers the bar for: s0 (4/4 to 3/4)"},
		"and a scenario less":       {suite("PPPP"), "lowers the bar, since it drops: s1"},
		"and far fewer trials":      {suite("PP PP"), "4 trials in place of 8"},
		"and a script for an agent": {with(suite("PPPP PPPF"), func(b *testkit.Batch) { b.Source = windtunnel.Scripted }), "replaces the live one in: s0"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "baseline.json")
			refresh(t, path, suite("PPPP PPPF"))
			if notes := refresh(t, path, c.after); !strings.Contains(notes, c.want) || strings.Contains(notes, "lowers") != (c.want != "") {
				t.Error(notes)
			}
		})
	}
}

func TestASlowSlideDoesNotHideBehindRefreshes(t *testing.T) {
	failing := func(n int) []testkit.Batch { return suite(strings.Repeat("PPPPF ", n) + strings.Repeat("PPPPP ", 8-n)) }
	path := filepath.Join(t.TempDir(), "baseline.json")
	refresh(t, path, failing(0))
	const slid = "Since the first baseline the pass rate has slid from 100% to 85%"
	for _, n := range []int{2, 4, 6} {
		b, err := baseline.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		d := decide(t, b, testkit.ScanRuns(t, failing(n)...))
		page, notes := written(t, d, "text"), refresh(t, path, failing(n))
		if d.Verdict == baseline.Worse || strings.Contains(page, slid) != (n == 6) || strings.Contains(notes, slid) != (n == 6) {
			t.Errorf("with %d failures:\n%s\n%s", n, page, notes)
		}
	}
}

func TestARealRiseIsTheNewMarkToKeep(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	low, high := suite(strings.Repeat("PPFFF ", 4)), suite(strings.Repeat("PPPPP ", 4))
	refresh(t, path, low)
	refresh(t, path, high)
	testkit.Holds(t, refresh(t, path, low), "slid from 100% to 40%")
}
