package repotest

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

const root = "../.."

// A page is a Markdown file, split at its code fences.
type page struct {
	path, text string
	// prose has the page's lines, with those in fences left blank.
	prose  []string
	blocks []block
}

// A block is Go code, and the number of its first line in the page.
type block struct {
	line int
	code string
}

func parsePage(path, text string) page {
	p := page{path: path, text: text}
	fenced, isGo := false, false
	for line := range strings.Lines(text) {
		language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence:
			if fenced, isGo = !fenced, language == "go"; isGo {
				p.blocks = append(p.blocks, block{line: len(p.prose) + 2})
			}
		case isGo:
			p.blocks[len(p.blocks)-1].code += line
		}
		if fenced || isFence {
			line = ""
		}
		p.prose = append(p.prose, strings.TrimRight(line, "\r\n"))
	}
	return p
}

// manual returns the pages at the repository's root and in docs.
func manual(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		paths, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no page fits %s: %v", pattern, err)
		}
		for _, path := range paths {
			text, err := fs.ReadFile(os.DirFS(root), path)
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, parsePage(path, string(text)))
		}
	}
	return pages
}
