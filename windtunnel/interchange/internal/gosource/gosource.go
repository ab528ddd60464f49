// Package gosource spells text from a trace as Go, so that it stays text.
package gosource

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// String returns a literal on one line. A raw string over several lines would
// let a trace start one with //go:generate, which the go command would run.
func String(s string) string {
	if plain(s) {
		return `"` + s + `"`
	}
	if strings.Contains(s, `"`) && strconv.CanBackquote(s) && !strings.ContainsFunc(s, unprintable) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

// plain reports whether s needs no escape, far sooner than quoting it would.
func plain(s string) bool {
	for i := range len(s) {
		if s[i]-' ' > '~'-' ' {
			return false
		}
	}
	return strings.IndexByte(s, '"') < 0 && strings.IndexByte(s, '\\') < 0
}

func unprintable(r rune) bool { return !strconv.IsPrint(r) }

// maxLines bounds a sum of literals, which the compiler nests.
const maxLines = 400

// Text returns an expression with a literal for each line of s. All but the
// first stand after that many tabs.
func Text(tabs int, s string) string {
	if n := strings.Count(s, "\n"); n == 0 || n > maxLines {
		return String(s)
	}
	var lines []string
	for line := range strings.Lines(s) {
		if last := len(lines) - 1; line == "\n" && last >= 0 {
			lines[last] += line
		} else {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		if text := strings.TrimRight(line, "\n"); plain(text) {
			lines[i] = `"` + text + strings.Repeat(`\n`, len(line)-len(text)) + `"`
		} else {
			lines[i] = strconv.Quote(line)
		}
	}
	return strings.Join(lines, " +\n"+strings.Repeat("\t", tabs))
}

// Snake returns the words of a name in lower case, joined by "_".
func Snake(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_"))
}

func asciiWords(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// TestName returns the name of a test function for a folder.
func TestName(folder string) string {
	var name string
	for _, word := range asciiWords(folder) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if name == "" || name == "Main" {
		name += "Incident"
	}
	return "Test" + name
}

// TestPackage returns the external test package of dir, which no folder's name
// can make a keyword. Go files that are there decide it, apart from the ignored ones.
func TestPackage(dir string, ignored ...string) string {
	entries, _ := os.ReadDir(dir) // it need not exist yet
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".go" || slices.Contains(ignored, name) || strings.IndexAny(name, "._") == 0 {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && !neverBuilt(file) {
			return strings.TrimSuffix(file.Name.Name, "_test") + "_test"
		}
	}
	name := strings.ToLower(strings.Join(asciiWords(filepath.Base(dir)), ""))
	if name != "" && unicode.IsDigit(rune(name[0])) {
		name = "incident" + name
	}
	return cmp.Or(name, "incident") + "_test"
}

// neverBuilt knows the script that go generate runs, which is of another package.
func neverBuilt(file *ast.File) bool {
	return slices.ContainsFunc(file.Comments, func(g *ast.CommentGroup) bool {
		return slices.ContainsFunc(g.List, func(c *ast.Comment) bool { return c.Text == "//go:build ignore" })
	})
}
