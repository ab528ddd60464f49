package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The files in testdata/output were written by a release, and never change. Users' scripts
// read such output, so the same command must still write each member, with the same type.
func TestReleasedOutputKeepsItsMembers(t *testing.T) {
	samples, err := filepath.Abs("testdata/output")
	if err != nil {
		t.Fatal(err)
	}
	for name, args := range map[string][]string{
		"baseline": {"--label", "base"},
		"gate":     {"--format", "json", "--baseline", filepath.Join(samples, "baseline.json"), "--label", "candidate", "--min-pass-rate", "0.9"},
		"report":   {"--format", "json", "--base", "base"},
		"compare":  {"--format", "json", "--labels", "base", "candidate"},
		"triage":   {"--format", "json"},
	} {
		t.Run(name, func(t *testing.T) {
			out := filepath.Join(t.TempDir(), "out.json")
			wtgen := exec.CommandContext(t.Context(), "wtgen", append([]string{name, "--runs", "runs2", "--out", out}, args...)...)
			wtgen.Dir = "../../windtunnel/store/testdata"
			if log, err := wtgen.CombinedOutput(); wtgen.ProcessState.ExitCode() != 0 && wtgen.ProcessState.ExitCode() != 1 { // the candidate is worse
				t.Fatalf("%v\n%s", err, log)
			}
			written := membersOf(t, out)
			for member := range membersOf(t, filepath.Join(samples, name+".json")) {
				if !written[member] {
					t.Errorf("no longer written: %s", member)
				}
			}
		})
	}
}

// membersOf returns the path and type of each value in a JSON file, as in "$.scenarios[].name string".
func membersOf(t *testing.T, file string) map[string]bool {
	t.Helper()
	var root any
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &root)
	}
	if err != nil {
		t.Fatal(err)
	}
	members := map[string]bool{}
	var add func(path string, v any)
	add = func(path string, v any) {
		members[fmt.Sprintf("%s %T", path, v)] = true
		switch v := v.(type) {
		case map[string]any:
			for name, member := range v {
				add(path+"."+name, member)
			}
		case []any:
			for _, item := range v {
				add(path+"[]", item)
			}
		}
	}
	add("$", root)
	return members
}
