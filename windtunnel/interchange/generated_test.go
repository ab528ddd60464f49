package interchange_test

import (
	"bytes"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel/interchange"
)

func TestImportsCompileAndReplay(t *testing.T) {
	t.Parallel()
	traces, _ := filepath.Glob("testdata/*/*.json*")
	replayImports(t, traces)
}

func TestPublicImportsCompileAndReplay(t *testing.T) {
	t.Parallel()
	var traces []string
	for _, pattern := range []string{"traces/*/*", "tau-bench/task*", "windtunnel-bench/envelopes/[vl]*/*.json"} {
		traces = append(traces, publicFiles(t, pattern)...)
	}
	replayImports(t, traces)
}

// author makes the reference a golden under a gate that holds just when every
// call finds its recording.
const author = `
import (
	"cmp"
	"context"
	"testing"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func Replay(t *testing.T) {
	if scenario.UserTurns == nil {
		scenario.Prompt = cmp.Or(scenario.Prompt, "Authored.")
	}
	scenario.Tools = []windtunnel.ToolServer{mockmcp.Recorded(%q)}
	scenario.References[0].Kind = windtunnel.Golden
	scenario.Outcome = func(_ context.Context, trace *windtunnel.Trace) (windtunnel.Result, error) {
		taken := 0
		for _, c := range trace.Witnessed {
			if !c.Rejected {
				taken++
			}
		}
		return windtunnel.Result{Passed: taken == %d, Detail: "calls that were taken"}, nil
	}
	if scenario.RequiresToolUse {
		scenario.Policies = append(scenario.Policies, scorers.NoDivergence())
	}
	%s(t)
}
`

// replayImports links all the imports into one test binary, since linking one
// each would take minutes. For that their files lose the _test in their names.
func replayImports(t *testing.T, traces []string) {
	if testing.Short() {
		t.Skip("it builds a module with the go command")
	}
	module, folders := t.TempDir(), []string{"main", "func", "2026-03-01 outage", "日本語", "Refund.v2", "x_test"}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	put := func(name string, data []byte) { check(os.WriteFile(filepath.Join(module, name), data, 0o600)) }
	imports, body := "", ""
	for i, trace := range traces {
		pkg, out := fmt.Sprint("p", i), filepath.Join(t.TempDir(), folders[i%len(folders)])
		_, err := interchange.Import(trace, out, interchange.ImportOptions{})
		check(err)
		check(os.Mkdir(filepath.Join(module, pkg), 0o700))
		files := filesIn(t, out)
		for _, name := range []string{"scenario", "scorer"} {
			source := []byte(files[name+"_test.go"])
			if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
				t.Errorf("%s: not as gofmt writes it (%v):\n%s", trace, err, source)
			}
			put(pkg+"/"+name+".go", source)
		}
		e, source := mustRead(t, trace), files["scenario_test.go"]
		calls := len(e.Transcript().Calls())
		if calls == 0 {
			calls = len(e.WitnessedCalls)
		}
		clause := regexp.MustCompile(`(?m)^package \w+`).FindString(source)
		gate := regexp.MustCompile(`func (Test\w+Gate)\(`).FindStringSubmatch(source)[1]
		put(pkg+"/author.go", fmt.Appendf([]byte(clause), author, filepath.Join(out, "fixture.universe.json"), calls, gate))
		imports += fmt.Sprintf("import %s \"imports/%[1]s\"\n", pkg)
		body += fmt.Sprintf("t.Run(%q, %s.Replay)\n", filepath.Base(trace), pkg)
	}
	put("all_test.go", []byte("package all\nimport \"testing\"\n"+imports+"func TestAll(t *testing.T) {\n"+body+"}\n"))
	root, err := filepath.Abs("../..")
	check(err)
	put("go.mod", []byte("module imports\ngo 1.26.0\n"))
	put("go.work", fmt.Appendf(nil, "go 1.26.0\nuse .\nuse %q\n", root))
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", ".")
	// A workspace reads the go.mod of every dependency, so it may need the module proxy.
	cmd.Dir, cmd.Env = module, append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "WT_") }), "GOFLAGS=", "GOWORK=", "PWD="+module)
	out, err := cmd.CombinedOutput()
	if passed := strings.Count(string(out), "PASS: the golden passed"); err != nil || passed != len(traces) {
		t.Errorf("%d of %d replayed (%v):\n%s", passed, len(traces), err, out)
	}
	t.Logf("%d traces", len(traces))
}
