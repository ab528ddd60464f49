package repotest

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	codeSpan = regexp.MustCompile("`[^`]*`")
	link     = regexp.MustCompile(`(?:\]\(|\b(?:src|href)=")([^)"\s]+)`)
	heading  = regexp.MustCompile(`^#+ +(.*)`)
	unsluggy = regexp.MustCompile(`[^\pL\pN _-]`)
	pageName = regexp.MustCompile(`\bdocs/[\w-]+\.md`)
)

// anchors returns the ids that GitHub gives the page's headings.
func (p page) anchors() []string {
	var ids []string
	for _, line := range p.prose {
		if m := heading.FindStringSubmatch(line); m != nil {
			ids = append(ids, strings.ReplaceAll(unsluggy.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
		}
	}
	return ids
}

func (p page) brokenLinks(files fs.FS) []string {
	var broken []string
	for i, line := range p.prose {
		for _, m := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(line, ""), -1) {
			if target := m[1]; !strings.Contains(target, ":") && !p.reaches(files, target) {
				broken = append(broken, fmt.Sprintf("%s:%d: the link %s leads nowhere", p.path, i+1, target))
			}
		}
	}
	return broken
}

func (p page) reaches(files fs.FS, target string) bool {
	file, anchor, _ := strings.Cut(target, "#")
	if file == "" {
		return slices.Contains(p.anchors(), anchor)
	}
	file = path.Join(path.Dir(p.path), file)
	if anchor == "" {
		_, err := fs.Stat(files, file)
		return err == nil
	}
	text, err := fs.ReadFile(files, file)
	return err == nil && slices.Contains(parsePage(file, string(text)).anchors(), anchor)
}

func TestTheManualsLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, problem := range p.brokenLinks(os.DirFS(root)) {
			t.Error(problem)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{"docs/b.md": {Data: []byte("## Why `go`: a note?\n```sh\n# comment\n```\n")}}
	for _, c := range []struct {
		rule, text string
		broken     bool
	}{
		{"a page, a folder and a heading resolve", "[a](b.md) [b](../docs) [c](b.md#why-go-a-note)", false},
		{"so does a heading of the same page", "# Top\n[a](#top)", false},
		{"addresses and code are not followed", "[a](https://example.com) `f[T](x)`\n```go\nf[T](x)\n```", false},
		{"a file must exist", "[`a`](c.md)", true},
		{"so must a picture", `<img src="c.png">`, true},
		{"so must a heading", "[a](b.md#how)", true},
		{"also on the same page", "[a](#how)", true},
		{"a comment in code is no heading", "[a](b.md#comment)", true},
		{"a link stays in the repository", "[a](../../docs/b.md)", true},
	} {
		if got := parsePage("docs/a.md", c.text).brokenLinks(files); (got != nil) != c.broken {
			t.Errorf("%s: got %q", c.rule, got)
		}
	}
}

// A link to a heading that a page has twice would always lead to the first.
func TestNoPageRepeatsAHeading(t *testing.T) {
	for _, p := range manual(t) {
		ids := p.anchors()
		for i, id := range ids {
			if slices.Contains(ids[:i], id) {
				t.Errorf("%s has the heading #%s twice", p.path, id)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme, err := fs.ReadFile(os.DirFS(root), "README.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range manual(t) {
		if p.path != "README.md" && !strings.Contains(string(readme), "]("+p.path+")") {
			t.Errorf("README.md has no link to %s", p.path)
		}
	}
}

func TestPagesThatTheCodeNamesExist(t *testing.T) {
	for _, name := range pageName.FindAllString(productSource(t), -1) {
		if _, err := fs.Stat(os.DirFS(root), name); err != nil {
			t.Errorf("the code names %s, and there is no such page", name)
		}
	}
}
