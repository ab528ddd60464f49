package scenariofile_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

const manual = "../../docs/scenario-files.md"

func TestTheManualsExamplesLoad(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```(?:yaml|csv)\n(.*?)```").FindAllStringSubmatch(textOf(t, manual), -1)
	if got := load(t, blocks[0][1], "invoices.csv", blocks[1][1]); len(got) != 2 {
		t.Errorf("the first example has %d cases", len(got))
	}
	if d := drawOf(t, load(t, blocks[2][1])[0], 1, 1); !strings.Contains(d.Prompt, "INV-") {
		t.Errorf("the example of generators has the prompt %q", d.Prompt)
	}
	rest := head // the other blocks are parts of one scenario
	for _, block := range blocks[3:] {
		rest += block[1]
	}
	if s := load(t, rest)[0]; len(s.Tools) == 0 || s.Trajectory == nil || len(s.Perturbations) == 0 || len(s.References) == 0 {
		t.Errorf("a part is missing from\n%s", rest)
	}
}

func TestTheManualHasEveryKey(t *testing.T) {
	type part struct {
		Properties  map[string]any
		AnyOf       []part
		Definitions map[string]part
	}
	var root part
	if err := json.Unmarshal(scenariofile.Schema(), &root); err != nil {
		t.Fatal(err)
	}
	text := textOf(t, manual)
	for parts := []part{root}; len(parts) > 0; parts = append(parts[1:], parts[0].AnyOf...) {
		for key := range parts[0].Properties {
			if !strings.Contains(text, "`"+key+"`") && !strings.Contains(text, key+": ") && !strings.Contains(text, key+":\n") {
				t.Errorf("the manual lacks the key %s", key)
			}
		}
		for _, defined := range parts[0].Definitions {
			parts = append(parts, defined)
		}
	}
}
