package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/universe"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

var addCommand = command{
	name:     "add",
	synopsis: "--trace FILE --out FILE [--result VALUE | --error TEXT]",
	summary:  "Add the calls that a saved trial missed to recorded tools, or to a scenario file",
	details: `
It adds each call of the trial that the file's tools have no answer to, and changes
nothing else there. A call that a real tool answered keeps that result. A missed
call gets a placeholder, and the file is refused until you write the result in.`,
	examples: []string{
		"go tool wtgen add --trace saved-run.json --out windtunnel/refund/fixture.universe.json",
		`go tool wtgen add --trace saved-run.json --out windtunnel/scenarios/refund.yaml --result '{"status":"paid"}'`,
	},
	setup: func(flags *flag.FlagSet) action {
		out := flags.String("out", "", "the universe or the scenario `FILE` to add to")
		var result windtunnel.ToolResult
		given := 0
		for name, usage := range map[string]string{
			"result": "what the one missed call returns: a JSON `VALUE`, or else text",
			"error":  "the error that it returns instead, as `TEXT` or JSON",
		} {
			flags.Func(name, usage, func(text string) error {
				if given, result = given+1, (windtunnel.ToolResult{Value: exactjson.String(text), IsError: name == "error"}); jsonview.Valid(text) {
					result.Value = exactjson.AppendCompact(nil, []byte(text))
				}
				return nil
			})
		}
		return onOneFile(flags, savedTraceUsage, func(path string, stdout, _ io.Writer) error {
			if *out == "" {
				return usagef("no file to add to; name one with --out FILE")
			} else if given > 1 {
				return usagef("give one --result or one --error")
			}
			trace, err := store.LoadTrace(path)
			if err != nil {
				return err
			}
			add := addRecordings
			if disk.IsYAML(*out) {
				add = scenariofile.AddReplies
			}
			added, err := add(*out, trace, result)
			if err != nil {
				return err
			}
			printAdded(stdout, *out, added)
			switch {
			case trace.Seed == nil || len(added) == 0:
			case disk.IsYAML(*out):
				fmt.Fprintln(stdout, "The scenario is generated, so the file has placeholders where these calls have the trial's values. Check that each is meant.")
			default:
				fmt.Fprintln(stdout, "The scenario is generated, and a recording is not: one that has this trial's values answers no other trial.")
			}
			return nil
		})
	},
}

func addRecordings(path string, trace *windtunnel.Trace, result windtunnel.ToolResult) ([]windtunnel.Call, error) {
	u, err := universe.Load(path)
	if err != nil {
		return nil, err
	}
	lacking := universe.NewServer(u, path).Lacks(trace)
	if err := universe.Fill(lacking, result.Value, result.IsError); err != nil || len(lacking) == 0 {
		return nil, err
	}
	return universe.Calls(lacking), universe.Append(path, lacking)
}

func printAdded(w io.Writer, path string, added []windtunnel.Call) {
	unwritten := false
	for _, c := range added {
		fmt.Fprintln(w, "added", c)
		if bytes.Contains(c.Args, []byte(secret.Placeholder)) {
			fmt.Fprintln(w, "  An argument is masked, so no call will equal these; name the others in the file's arg_keys.")
		}
		unwritten = unwritten || exactjson.Text(c.Result) == universe.Unwritten
	}
	if len(added) == 0 {
		fmt.Fprintf(w, "%s has an answer to every call of its tools in this trial; nothing was touched\n", path)
	} else if unwritten {
		fmt.Fprintf(w, "Now write the result in %s, in place of each %q.\n", path, universe.Unwritten)
	}
}
