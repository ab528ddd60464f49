package repotest

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/machine"
)

var variable = regexp.MustCompile(`\bWT_[A-Z0-9_]+`)

// productSource returns all Go code and templates, less tests and their data.
func productSource(t *testing.T) string {
	t.Helper()
	var source strings.Builder
	files := os.DirFS(root)
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		switch ext := path.Ext(name); {
		case err != nil:
			return err
		case d.IsDir() && name != "." && (d.Name()[0] == '.' || d.Name() == "testdata" || name == "windtunnel/runs"):
			return fs.SkipDir
		case ext != ".go" && ext != ".tmpl" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(files, name)
		source.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return source.String()
}

// variablesOnlyIn returns the WT_* names that text has and other lacks.
func variablesOnlyIn(text, other string) []string {
	known := variable.FindAllString(other, -1)
	names := slices.DeleteFunc(variable.FindAllString(text, -1), func(name string) bool { return slices.Contains(known, name) })
	slices.Sort(names)
	return slices.Compact(names)
}

func TestTheManualHasEveryVariableAndNoOther(t *testing.T) {
	// The source is large, so it is searched once and only its variables are kept.
	source := strings.Join(variable.FindAllString(productSource(t), -1), " ")
	reference, err := fs.ReadFile(os.DirFS(root), "docs/reference.md")
	if err != nil {
		t.Fatal(err)
	}
	if missing := variablesOnlyIn(source, string(reference)); len(missing) > 0 {
		t.Errorf("docs/reference.md lacks %s", missing)
	}
	// The marks of an agent's processes end in a random part.
	if unlisted := variablesOnlyIn(source, strings.Join(machine.Variables, " ")+" WT_TREE_"); len(unlisted) > 0 {
		t.Errorf("machine.Variables lacks %s, so a slip for it would go unnoticed", unlisted)
	}
	for _, p := range manual(t) {
		if unknown := variablesOnlyIn(p.text, source); len(unknown) > 0 {
			t.Errorf("%s names %s, and the code does not", p.path, unknown)
		}
	}
}

func TestAVariableIsNotCoveredByALongerName(t *testing.T) {
	got := variablesOnlyIn(`getenv("WT_MODEL") getenv("WT_TAG") getenv("WT_MODEL")`, "`WT_MODEL_MODE`, `WT_TAG`")
	if want := []string{"WT_MODEL"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
