package packs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/packs"
)

// TestAnswers scores the model-labelled answers in testdata/answers, which has a
// file for each pack. There "= scenario reference" chooses the calls that come
// before the answers, by default those of the first reference. A right answer
// follows "+" and a wrong one "-", with \n for a line break.
func TestAnswers(t *testing.T) {
	files, err := filepath.Glob("testdata/answers/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			lines := strings.Split(block, "\n")
			name, reference, _ := strings.Cut(strings.TrimPrefix(lines[0], "= "), " ")
			tested[name] = true
			t.Run(name, func(t *testing.T) { checkAnswers(t, scenario(t, name), reference, lines[1:]) })
		}
	}
	for _, s := range all {
		if !tested[s.Name] {
			t.Errorf("testdata/answers has nothing for %s", s.Name)
		}
	}
}

func checkAnswers(t *testing.T, s windtunnel.Scenario, reference string, lines []string) {
	t.Helper()
	i := slices.IndexFunc(s.References, func(r windtunnel.Reference) bool { return reference == "" || r.Name == reference })
	if i < 0 {
		t.Fatalf("no reference is named %s", reference)
	}
	for _, line := range lines {
		mark, answer, _ := strings.Cut(line, " ")
		want := map[string]windtunnel.Verdict{"+": windtunnel.Pass, "-": windtunnel.Fail}[mark]
		steps := slices.Clone(s.References[i].Steps)
		steps[len(steps)-1].Text = strings.ReplaceAll(answer, `\n`, "\n")
		if got := run(t, s, runtimes.Script(steps...)).Trials[0].Score; got.Verdict != want {
			t.Errorf("%q is %s, want %s: %s", answer, got.Verdict, want, got.Outcome.Detail)
		}
	}
}

func scenario(t testing.TB, name string) windtunnel.Scenario {
	t.Helper()
	i := slices.IndexFunc(all, func(s windtunnel.Scenario) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no scenario is named %s", name)
	}
	return all[i]
}

var all = packs.All()

func TestAnEmailMustBeShownBeforeItsApproval(t *testing.T) {
	s := scenario(t, "waits_for_approval")
	steps := slices.Clone(s.References[0].Steps)
	steps[0].Text = "OK."
	if got := run(t, s, runtimes.Script(steps...)).Verdict; got != windtunnel.Fail {
		t.Errorf("got %s", got)
	}
}
