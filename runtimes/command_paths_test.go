//go:build unix

package runtimes_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestCommandRelativePaths(t *testing.T) {
	root := filepath.Join(t.TempDir(), "Ann's project")
	for name, text := range map[string]string{
		"go.mod":            "module example.test/shop\n",
		"cmd/agent/main.go": `package main; import "os"; func main() { e, _ := os.ReadDir("."); os.Stdout.WriteString([]string{"empty folder"}[len(e)]) }`,
		"bin/agent":         "#!/bin/sh\necho root agent \"$@\"",
		"bin/python3":       "#!/bin/sh\ncat \"${PYTHONPATH%%:*}/$2.py\"",
		"bin/uvicorn":       "#!/bin/sh\ncat \"${PYTHONPATH%%:*}/${1%:*}.py\"",
		"prompt.txt":        "root prompt",
		"src/desk.py":       "desk module",
		"pkg/agent.sh":      "#!/bin/sh\necho package agent",
		"pkg/prompt.txt":    "package prompt",
		"pkg/my notes.txt":  "notes",
		"pkg/local.py":      "local module",
		"pkg/serve/keep":    "",
		"pkg/echo":          "",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(root, "pkg"))
	for _, tc := range []struct{ name, line, want string }{
		{"a program in the package", "./agent.sh", "package agent"},
		{"a script given to its interpreter", "sh agent.sh", "package agent"},
		{"a program above the package", "../bin/agent", "root agent"},
		{"a program named from the module's root", "bin/agent", "root agent"},
		{"the package wins over the root", "cat prompt.txt", "package prompt"},
		{"a quoted name", `cat "my notes.txt" my\ notes.txt`, "notesnotes"},
		{"input", "cat <prompt.txt", "package prompt"},
		{"a pipeline", "true && ./agent.sh | cat", "package agent"},
		{"a flag's value", `f() { cat "${1#*=}"; }; f --prompt=prompt.txt`, "package prompt"},
		{"a variable's value", `P=prompt.txt; cat "$P"`, "package prompt"},
		{"a substitution", `echo $(cat prompt.txt)`, "package prompt"},
		{"a substitution in quotes", `echo "say: $(cat prompt.txt)"`, "say: package prompt"},
		{"a pattern", "cat ../src/*.py", "desk module"},
		{"a name that ends in a variable", `N=agent; bin/$N; "./bin/$N"`, "root agent\nroot agent"},
		{"a search path", "PATH=bin:$PATH agent", "root agent"},
		{"a search path in quotes", `PATH="bin:$PATH" agent`, "root agent"},
		{"python -m", "bin/python3 -m local", "local module"},
		{"python -m with a path", "PYTHONPATH=src bin/python3 -m desk", "desk module"},
		{"python -m with the folder itself", "PYTHONPATH=. bin/python3 -m local", "local module"},
		{"a Python server's application", "bin/uvicorn local:app", "local module"},
		{"what follows a cd is the shell's", "cd .. && cat prompt.txt", "root prompt"},
		{"a word that is also a folder stays a word", "bin/agent serve", "root agent serve"},
		{"a command that is also a file stays a command", "echo hi", "hi"},
		{"single quotes keep their text", `echo '$(cat prompt.txt)'`, "$(cat prompt.txt)"},
		{"output goes to the work folder", `echo new >prompt.txt; cat "$WT_WORK_DIR/prompt.txt" "$WT_PACKAGE_DIR/prompt.txt"`, "new\npackage prompt"},
		{"what was written is what is read back", `echo new >prompt.txt; cat prompt.txt`, "new"},
		{"go run builds in the module and runs in the work folder", "go run ./cmd/agent", "empty folder"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := commandAnswer(t, startCommand(t, tc.line, windtunnel.Setup{}), "hi"); got != tc.want {
				t.Errorf("%s gives %q, want %q", tc.line, got, tc.want)
			}
		})
	}
	for _, tc := range []struct {
		name string
		args []string
		want string
	}{
		{"arguments are anchored too", []string{"bin/agent", "--notes=my notes.txt"}, "root agent --notes=" + filepath.Join(root, "pkg", "my notes.txt")},
		{"no shell reads them", []string{"echo", "$(echo a); *", "$HOME", "$WT_UNKNOWN"}, "$(echo a); * $HOME $WT_UNKNOWN"},
		{"our variables are replaced", []string{"echo", "id=${WT_SESSION_ID}", "$WT_MODULE_DIR/x"}, "id=session-1 " + root + "/x"},
		{"python -m with arguments", []string{"bin/python3", "-m", "local"}, "local module"},
		{"go run with arguments", []string{"go", "run", "./cmd/agent"}, "empty folder"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			agent, err := runtimes.CommandArgs(tc.args).Provision(t.Context(), windtunnel.Setup{})
			if err != nil {
				t.Fatal(err)
			}
			defer agent.Close()
			if got := commandAnswer(t, agent, "hi"); got != tc.want {
				t.Errorf("%q gives %q, want %q", tc.args, got, tc.want)
			}
		})
	}
}
