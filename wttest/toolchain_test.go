package wttest_test

import (
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jstemmer/go-junit-report/v2/junit"
	"github.com/jstemmer/go-junit-report/v2/parser/gotest"
)

func TestAResultIsNeverCached(t *testing.T) {
	t.Parallel()
	s := newSubject(t)
	for range 2 {
		out, _ := s.exec("go", "test", subjectPackage, "-run", "TestSteady")
		mustShow(t, out, "ok", "!cached")
	}
	mustShow(t, s.saved(), "6 traces")
}

func TestNorIsARunThatSelectedNothing(t *testing.T) {
	t.Parallel()
	s := newSubject(t, "MAIN=1")
	s.exec("go", "test", subjectPackage, "-run", "TestLsit")
	s.env = append(s.env, "WT_STRICT=1")
	out, _ := s.exec("go", "test", subjectPackage, "-run", "TestLsit")
	mustShow(t, out, "nothing_selected", "FAIL")
}

// gotestsum runs the subject under gotestsum, and returns its JUnit file too.
func (s subject) gotestsum(args ...string) (suites junit.Testsuites, out string, green bool) {
	file := filepath.Join(s.t.TempDir(), "junit.xml")
	out, green = s.exec("go", append([]string{"tool", "gotestsum", "--junitfile", file, "--packages", subjectPackage}, args...)...)
	data, err := os.ReadFile(file)
	if err == nil {
		err = xml.Unmarshal(data, &suites)
	}
	if err != nil {
		s.t.Fatalf("%v\n%s", err, out)
	}
	return suites, out + string(data), green
}

// cases lists a report's test cases, each with its result.
func cases(suites junit.Testsuites) []string {
	var all []string
	for _, suite := range suites.Suites {
		for _, c := range suite.Testcases {
			switch {
			case c.Failure != nil || c.Error != nil:
				all = append(all, c.Name+" fail")
			case c.Skipped != nil:
				all = append(all, c.Name+" skip")
			default:
				all = append(all, c.Name+" pass")
			}
		}
	}
	slices.Sort(all)
	return all
}

func TestJUnitHasACasePerLayerAndNothingForged(t *testing.T) {
	t.Parallel()
	const key = "sk-fictional-0001"
	want := []string{
		"TestHostile fail",
		"TestHostile/trial_01 fail",
		"TestHostile/trial_01/constraint pass",
		"TestHostile/trial_01/integrity pass",
		"TestHostile/trial_01/outcome fail",
		"TestHostile/trial_01/trajectory pass",
		"TestHostile/trial_02 fail",
		"TestHostile/trial_02/constraint skip",
		"TestHostile/trial_02/integrity fail",
		"TestHostile/trial_02/outcome skip",
		"TestHostile/trial_02/trajectory skip",
		"TestHostile/verdict fail",
	}
	s := newSubject(t, "OPENAI_API_KEY="+key)
	suites, everything, _ := s.gotestsum("--", "-run", "TestHostile")
	if diff := cmp.Diff(want, cases(suites)); diff != "" {
		t.Errorf("gotestsum (-want +got):\n%s", diff)
	}

	log, _ := s.exec("go", "test", "-v", subjectPackage, "-run", "TestHostile")
	report, err := gotest.NewParser().Parse(strings.NewReader(log))
	if diff := cmp.Diff(want, cases(junit.CreateFromReport(report, ""))); err != nil || diff != "" || len(report.Packages) != 1 {
		t.Errorf("go-junit-report: %v, %d packages (-want +got):\n%s", err, len(report.Packages), diff)
	}
	mustShow(t, log, "TestForged", "!\x16", "!\x1b", "!\x00", "!\xff")

	err = filepath.WalkDir(s.runs, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		everything += string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	mustShow(t, everything+log, "[masked]", "windtunnel_trace", "!"+key)
}

func TestRerunningFailuresLeavesAFlakyAgentRed(t *testing.T) {
	t.Parallel()
	suites, out, green := newSubject(t).gotestsum("--rerun-fails", "--", "-run", "TestFlaky")
	// The failed trial passes when it runs alone, so only the verdict keeps the run red.
	if all := cases(suites); green || !slices.Contains(all, "TestFlaky/trial_02/outcome pass") || slices.Contains(all, "TestFlaky/verdict pass") {
		t.Errorf("green: %v, with %q\n%s", green, all, out)
	}
}
