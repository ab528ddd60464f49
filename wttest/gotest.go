package wttest

import (
	"bytes"
	"crypto/rand"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
)

func testFlag(name string) string {
	if f := flag.Lookup("test." + name); f != nil {
		return f.Value.String()
	}
	return ""
}

// defeatCache keeps go test from caching this run: a model's answer is a new
// sample each time. The go command caches only if it can read back the log of
// the files and variables that the test used.
var defeatCache = sync.OnceFunc(func() {
	if log := testFlag("testlogfile"); log != "" && os.Remove(log) != nil {
		_ = os.Truncate(log, 64<<20) // Windows removes no open file; a log that ends in zeros is refused too
	}
})

// packagePath is the tested package's path from the module's root, as go test takes it.
var packagePath = func() string {
	dir, _ := os.Getwd()
	if rel := filepath.ToSlash(disk.FromModule(dir)); rel != "." && filepath.IsLocal(rel) {
		return "./" + rel
	}
	return "."
}()

// invocation identifies the go test command that runs this binary. That builds the binaries of all
// its packages in one new folder with a random number. A binary that is run by hand stands alone.
var invocation = func() string {
	if found := regexp.MustCompile(`go-build(\d+)[/\\]b\d+[/\\]`).FindStringSubmatch(os.Args[0]); found != nil {
		return found[1]
	}
	return rand.Text()
}()

// testID tells a test from one of the same name in another package.
func testID(t *testing.T) string {
	if packagePath == "." {
		return t.Name()
	}
	return strings.TrimPrefix(packagePath, "./") + "." + t.Name()
}

// testName undoes [testID], and reports whether the test is of this package.
func testName(id string) (name string, here bool) {
	name, here = id, true
	if packagePath != "." {
		name, here = strings.CutPrefix(id, strings.TrimPrefix(packagePath, "./")+".")
	}
	top, _, _ := strings.Cut(name, "/")
	return name, here && strings.HasPrefix(top, "Test") && !strings.Contains(top, ".")
}

// hasPackage reports whether the module has tests in the package that a test's id names.
func hasPackage(id string) bool {
	dir, _, inFolder := strings.Cut(id, ".Test")
	if !inFolder {
		dir = "."
	}
	entries, _ := os.ReadDir(disk.InModule(dir)) // a folder that is gone has none
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), "_test.go") })
}

// hasTest reports whether this binary may have the function of the named test. Package testing
// does not tell, but every Go binary lists its functions' names, each ended by a zero byte.
func hasTest(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	binary, err := ownBinary()
	return err != nil || bytes.Contains(binary, []byte("."+top+"\x00"))
}

var ownBinary = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// parentTest returns a subtest's name or id less its last level.
func parentTest(test string) string {
	return test[:max(0, strings.LastIndex(test, "/"))]
}

// subtestName keeps a name to one level of the test's path.
func subtestName(name string) string {
	return strings.ReplaceAll(display.Line(display.Name(name), 200), "/", "_")
}

// runFilter reports whether -run and -skip let a subtest of t run. It is needed
// before the first trial is saved, which is earlier than t.Run would tell.
func runFilter(t *testing.T) func(subtest string) bool {
	selects := testFilter()
	return func(subtest string) bool { return selects(t.Name() + "/" + subtest) }
}

// testFilter reports whether -run and -skip let a test run, given its whole name.
func testFilter() func(name string) bool {
	run, skip := splitPattern(testFlag("run")), splitPattern(testFlag("skip"))
	return func(name string) bool {
		path := strings.Split(name, "/")
		selected := len(run) == 0
		for _, levels := range run {
			selected = selected || matchesLevels(levels, path)
		}
		for _, levels := range skip {
			selected = selected && (len(levels) > len(path) || !matchesLevels(levels, path))
		}
		return selected
	}
}

func matchesLevels(levels []*regexp.Regexp, path []string) bool {
	for i := range min(len(levels), len(path)) {
		if levels[i] != nil && !levels[i].MatchString(path[i]) {
			return false
		}
	}
	return true
}

// splitPattern cuts a pattern into alternatives at "|" and each into levels at
// "/", outside brackets and parentheses, as package testing does.
func splitPattern(pattern string) [][]*regexp.Regexp {
	if pattern == "" {
		return nil
	}
	var alternatives [][]*regexp.Regexp
	var levels []*regexp.Regexp
	start, brackets, parens := 0, 0, 0
	cut := func(end int) {
		re, _ := regexp.Compile(strings.ReplaceAll(pattern[start:end], " ", "_")) // testing has refused a bad one
		levels, start = append(levels, re), end+1
	}
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			brackets++
		case c == ']':
			brackets = max(0, brackets-1)
		case brackets > 0:
		case c == '(':
			parens++
		case c == ')':
			parens--
		case parens == 0 && c == '/':
			cut(i)
		case parens == 0 && c == '|':
			cut(i)
			alternatives, levels = append(alternatives, levels), nil
		}
	}
	cut(len(pattern))
	return append(alternatives, levels)
}
