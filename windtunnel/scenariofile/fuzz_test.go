package scenariofile_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

var located = regexp.MustCompile(`^(s\.yaml|c\.csv):\d+: |^read s\.yaml: |^and \d+ more faults?$|^  `)

// requireSound holds that s.yaml gives well-written scenarios, or faults that say where they are.
func requireSound(t *testing.T) {
	scenarios, err := scenariofile.Load("s.yaml", named)
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			if !located.MatchString(line) {
				t.Errorf("this fault has no place: %q", line)
			}
		}
	} else if len(scenarios) == 0 {
		t.Error("there is neither a scenario nor a fault")
	}
	for _, s := range scenarios {
		if err := s.Validate(t.Context()); err != nil {
			t.Error(err)
		}
	}
}

func FuzzScenarioFile(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{string(sample), invoices, generatedDesk, head + desk + "must_call: lookup\n", head + "x-a: &a {<<: *a}\n", "{{", "- ---\n---\n[]"} {
		f.Add(seed)
	}
	// These would start a program, reach an address or read a file outside the test's folder.
	leaves := regexp.MustCompile(`command|remote|\\|\.\.|[^\w}]/[^a-z]|/(dev|proc|sys)`)
	f.Fuzz(func(t *testing.T, text string) {
		if leaves.MatchString(text) {
			t.Skip("it names something outside the test")
		}
		inFolder(t, "s.yaml", text, "c.csv", "name,invoice_id,fact\na,1,x\n")
		requireSound(t)
	})
}

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"name,invoice_id,fact\na,1,x\n", "\ufeffTitle\r\n\r\nName;Invoice ID;fact\r\na;\"1\r\n\";x", "name\tinvoice_id\tfact\n\"", ",\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inFolder(t, "s.yaml", invoices, "c.csv", text)
		requireSound(t)
	})
}
