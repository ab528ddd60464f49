package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var goldenCommand = command{
	name:     "golden",
	synopsis: "--trace FILE [--out FILE.yaml] [--name NAME]",
	summary:  "Make a saved trial that passed a golden reference of its scenario",
	details: `
With --out it adds the reference to the scenario's file, and changes nothing else
there. Without, it prints the reference as Go. A file with generators is left as
it is, and the lines are printed for you to put placeholders in.`,
	examples: []string{"go tool wtgen golden --trace saved-run.json --out windtunnel/scenarios/invoice_status.yaml"},
	setup: func(flags *flag.FlagSet) action {
		out := flags.String("out", "", "the scenario `FILE` to add to")
		name := flags.String("name", "saved_trial", "the reference's `NAME`")
		return onOneFile(flags, savedTraceUsage, func(path string, stdout, stderr io.Writer) error {
			if *out != "" && !disk.IsYAML(*out) {
				return usagef("--out takes a scenario file, whose name ends in .yaml; without it, the reference is printed as Go")
			}
			trial, err := store.Load(path)
			if err != nil {
				return err
			}
			ref, err := trial.Golden(*name)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			if maskSteps(ref.Steps) {
				printRemarks(stderr, path, []string{"a value that looks like a credential is " + secret.Placeholder + " in the reference; if it is fictional, write it back in"}, nil)
			}
			if slices.ContainsFunc(trial.Trace.Attempts(""), func(c windtunnel.Call) bool { return !c.Witnessed && !c.Rejected }) {
				printRemarks(stderr, path, []string{"left out the calls of the agent's own tools, so a check that needs one fails this reference"}, nil)
			}
			if *out == "" {
				if trial.Trace.Seed != nil {
					printRemarks(stderr, path, []string{"the scenario is generated, so write the draw's own variables in place of this trial's values"}, nil)
				}
				printReference(stdout, ref)
				return nil
			}
			added, err := scenariofile.AddReference(*out, trial.Trace.Scenario, ref)
			if err == nil {
				fmt.Fprintf(stdout, "added the golden reference %s to %s, for %s\n", display.Line(added, 200), *out, display.Line(trial.Trace.Scenario, 200))
			}
			return err
		})
	},
}

const savedTraceUsage = "the trace `FILE` of a saved trial, which the test's log names"

// maskSteps masks what looks like a credential, since a reference is committed. It reports whether it found any.
func maskSteps(steps []windtunnel.Step) bool {
	var texts []*string
	var values []*json.RawMessage
	for i := range steps {
		texts = append(texts, &steps[i].Text)
		for j := range steps[i].Calls {
			values = append(values, &steps[i].Calls[j].Args)
		}
	}
	var masker secret.Masker
	masker.MaskAll(texts, values)
	return masker.Changed > 0
}

func printReference(w io.Writer, ref windtunnel.Reference) {
	fmt.Fprintf(w, "windtunnel.Reference{Name: %q, Kind: windtunnel.Golden, Steps: []windtunnel.Step{\n", ref.Name)
	for _, step := range ref.Steps {
		if len(step.Calls) == 0 {
			fmt.Fprintf(w, "\t{Text: %q},\n", step.Text)
			continue
		}
		fmt.Fprintln(w, "\t{Calls: []windtunnel.ToolCall{")
		for _, c := range step.Calls {
			fmt.Fprintf(w, "\t\t{Name: %q, Args: []byte(%#q)},\n", c.Name, string(c.Args))
		}
		fmt.Fprintln(w, "\t}},")
	}
	fmt.Fprintln(w, "}}")
}
