package repotest

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A goPackage has its paths relative to the module, where they are in it.
type goPackage struct {
	ImportPath    string
	Imports, Deps []string
}

func goList(t *testing.T, args ...string) []byte {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	list.Dir, list.Stderr = root, t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func packages(t *testing.T) []goPackage {
	listed := json.NewDecoder(bytes.NewReader(bytes.ReplaceAll(goList(t, "-json=ImportPath,Imports,Deps", "./..."), []byte(module+"/"), []byte("./"))))
	var all []goPackage
	for listed.More() {
		var p goPackage
		if err := listed.Decode(&p); err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

func under(folder string) func(string) bool {
	return func(path string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }
}

func public(path string) bool {
	return strings.HasPrefix(path, "./") && !strings.Contains(path, "/internal/")
}

func TestImportsRunOneWay(t *testing.T) {
	core := func(path string) bool { return path == "./windtunnel" }
	library := func(path string) bool {
		return public(path) && !under("./wttest")(path) && !under("./cmd")(path) && !under("./examples")(path)
	}
	all := packages(t)
	for rule, c := range map[string]struct{ of, never func(string) bool }{
		"the core imports no other public package":  {core, public},
		"the core knows no MCP":                     {core, under("github.com/modelcontextprotocol")},
		"no product code needs the test kit":        {func(path string) bool { return strings.HasPrefix(path, "./") }, under("./internal/testkit")},
		"the core knows no HTTP":                    {core, under("net/http")},
		"only wttest knows testing":                 {library, under("testing")},
		"the packs know no runtime":                 {under("./windtunnel/packs"), under("./runtimes")},
		"wttest, wtgen and the examples are on top": {library, func(path string) bool { return public(path) && !library(path) }},
	} {
		t.Run(rule, func(t *testing.T) {
			if !slices.ContainsFunc(all, func(p goPackage) bool { return c.of(p.ImportPath) }) {
				t.Fatal("the rule is about no package")
			}
			for _, p := range all {
				if i := slices.IndexFunc(p.Deps, c.never); c.of(p.ImportPath) && i >= 0 {
					t.Errorf("%s depends on %s", p.ImportPath, p.Deps[i])
				}
			}
		})
	}
}

func TestThereAreNoOtherTopLevelFolders(t *testing.T) {
	entries, err := os.ReadDir(root)
	if err != nil {
		t.Fatal(err)
	}
	known := []string{"cmd", "docs", "examples", "internal", "mockmcp", "runtimes", "scorers", "windtunnel", "wttest"}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && !slices.Contains(known, name) {
			t.Errorf("the folder %s has no place in the layout", name)
		}
	}
}

// Every module here lands in each user's graph, beside the user's own.
func TestTheModuleGraphStaysSmall(t *testing.T) {
	if modules := strings.Count(string(goList(t, "-m", "all")), "\n"); modules+1 >= 60 {
		t.Errorf("the graph has %d modules, and a user's must stay under 60", modules)
	}
}

// internalFolders returns each folder of Go code under internal/, nested modules
// too, with what its code imports. Tests are left out, since they may use anything.
func internalFolders(t *testing.T) map[string][]string {
	folders := map[string][]string{}
	err := fs.WalkDir(os.DirFS(root), "internal", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return err
		}
		if d.Name() == "testdata" || d.Name() == "node_modules" {
			return fs.SkipDir
		}
		p, err := build.ImportDir(filepath.Join(root, name), 0)
		if _, empty := errors.AsType[*build.NoGoError](err); empty {
			return nil
		}
		folders["./"+name] = p.Imports
		return err
	})
	if err != nil || len(folders) == 0 {
		t.Fatalf("found no folders: %v", err)
	}
	return folders
}

func TestInternalStaysSmallAndBelowTheCore(t *testing.T) {
	const mostFolders, mostAboveTheCore = 20, 4
	folders := internalFolders(t)
	if len(folders) > mostFolders {
		t.Errorf("internal/ has %d folders of code, and the most is %d; add to the one that has the job", len(folders), mostFolders)
	}
	var above []string
	for folder, imports := range folders {
		if slices.ContainsFunc(imports, func(path string) bool { return public(strings.Replace(path, module, ".", 1)) }) {
			above = append(above, folder)
		}
	}
	if len(above) > mostAboveTheCore {
		t.Errorf("%v import a public package, and at most %d may", above, mostAboveTheCore)
	}
}

func TestWhatHasOneImporterStandsUnderIt(t *testing.T) {
	importers := map[string][]string{}
	for _, p := range packages(t) {
		for _, imported := range p.Imports {
			importers[imported] = append(importers[imported], p.ImportPath)
		}
	}
	for folder := range internalFolders(t) {
		if by := importers[folder]; len(by) == 1 {
			t.Errorf("only %s imports %s, so move it under that", by[0], folder)
		}
	}
}

func TestNoFileOrFolderIsAGrabBag(t *testing.T) {
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && name != "." && (strings.HasPrefix(d.Name(), ".") || d.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err == nil && slices.Contains([]string{"util", "utils", "common", "helpers", "misc", "types"}, strings.TrimSuffix(d.Name(), ".go")) {
			t.Errorf("name %s for the idea in it", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
