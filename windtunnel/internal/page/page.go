// Package page writes headings, paragraphs, lists and tables as plain text or
// as Markdown, and values as JSON. Whatever it is given stays text in all three.
package page

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/windtunnel/windtunnel/internal/display"
)

// A Page is a document in the making. The zero value is plain text.
type Page struct {
	Markdown bool

	text   strings.Builder
	inList bool
}

// Heading starts a section, at a level from 1.
func (p *Page) Heading(level int, format string, args ...any) {
	text := p.escape(fmt.Sprintf(format, args...))
	if p.block(); p.Markdown {
		text = strings.Repeat("#", level) + " " + text
	} else if level < 3 {
		text += "\n" + strings.Repeat([]string{"=", "-"}[level-1], min(80, utf8.RuneCountInString(text)))
	}
	p.text.WriteString(text + "\n")
}

// Line adds a paragraph.
func (p *Page) Line(format string, args ...any) {
	p.block()
	p.text.WriteString(p.lead(fmt.Sprintf(format, args...)) + "\n")
}

// Item adds an entry to a list, at a depth from 0.
func (p *Page) Item(depth int, format string, args ...any) {
	if !p.inList {
		p.block()
	}
	p.inList = true
	p.text.WriteString(strings.Repeat("  ", depth) + "- " + p.lead(fmt.Sprintf(format, args...)) + "\n")
}

// Plot adds lines whose columns must stay aligned, under the last entry of depth 0.
func (p *Page) Plot(lines []string) {
	if len(lines) == 0 {
		return
	}
	indent := "    "
	if p.Markdown {
		indent = "      " // a code block inside the entry, which no text can end
		p.text.WriteString("\n  Pass rate by step:\n\n")
	}
	for _, line := range lines {
		p.text.WriteString(indent + display.Line(line, math.MaxInt) + "\n")
	}
	p.inList = false
}

// A Span is a piece of a line. If it has a Path, Markdown makes it a link to that file.
type Span struct{ Text, Path string }

// LinkedItem is [Page.Item] at depth 0 for a line with links, which does not begin with one.
func (p *Page) LinkedItem(spans []Span) {
	if !p.inList {
		p.block()
	}
	p.inList = true
	p.text.WriteString("- " + p.lead(spans[0].Text))
	for _, span := range spans[1:] {
		text := p.escape(span.Text)
		if p.Markdown && span.Path != "" {
			target := url.URL{Path: display.Line(display.Name(filepath.ToSlash(span.Path)), math.MaxInt)}
			text = "[" + text + "](" + target.String() + ")"
		}
		p.text.WriteString(text)
	}
	p.text.WriteByte('\n')
}

// Table adds a table whose first row is its head. The cells are escaped in place.
func (p *Page) Table(rows [][]string) {
	const widest = 60 // a longer cell does not widen the others
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = p.escape(row[i])
			widths[i] = max(widths[i], min(widest, utf8.RuneCountInString(row[i])))
		}
	}
	p.block()
	for n, row := range rows {
		if p.Markdown {
			p.text.WriteString("| " + strings.Join(row, " | ") + " |\n")
			if n == 0 {
				p.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
			}
			continue
		}
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
		}
		p.text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

// Unreadable adds a section that counts and names the files that were left out, if any were.
func (p *Page) Unreadable(files []string) {
	if len(files) > 0 {
		p.Heading(2, "Unreadable, and left out: %d", len(files))
	}
	for _, problem := range files {
		p.Item(0, "%s", problem)
	}
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

func (p *Page) block() {
	if p.inList = false; p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
}

var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "#", `\#`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;")

// An underscore between letters is no markup, and names have many.
var looseUnderscores = regexp.MustCompile(`\b_+|_+\b`)

// In a comment on a pull request, @name notifies whoever has the name. No backslash prevents that, and a zero-width space does.
var mentions = regexp.MustCompile(`(^|[^A-Za-z0-9])(@+)`)

func (p *Page) escape(s string) string {
	if s = display.Line(s, math.MaxInt); !p.Markdown {
		return s
	}
	if s = markup.Replace(s); strings.Contains(s, "@") {
		s = mentions.ReplaceAllString(s, "$1$2&#8203;")
	}
	if !strings.Contains(s, "_") {
		return s
	}
	return looseUnderscores.ReplaceAllStringFunc(s, func(run string) string { return strings.Repeat(`\_`, len(run)) })
}

var listMarker = regexp.MustCompile(`^(\d*)([-+.)])`)

// lead escapes text that starts a block.
func (p *Page) lead(s string) string {
	if s = p.escape(strings.TrimSpace(s)); p.Markdown {
		return listMarker.ReplaceAllString(s, `$1\$2`)
	}
	return s
}

// JSON writes v indented. Markup is escaped, so it stays text wherever the output is pasted.
func JSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// Errors returns the text of each error, and never nil.
func Errors(errs []error) []string {
	texts := make([]string, len(errs))
	for i, err := range errs {
		texts[i] = err.Error()
	}
	return texts
}
