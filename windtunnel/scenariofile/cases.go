package scenariofile

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
)

// caseList is the name of a CSV file, or a list of cases.
type caseList struct{ deferred }

// A row is one case. The zero value stands for a file without cases.
type row struct {
	place string            // its file and line
	cells map[string]string // by the folded name of the column
	// columns has the folded names of all columns, used or not.
	columns map[string]bool
	// european says that semicolons separate its cells, as they do where 1.500 is fifteen hundred.
	european bool
}

// nameColumn names a case's scenario.
const nameColumn = "name"

// A use is a column that a document needs, and the first line that does.
type use struct {
	column string
	line   int
}

// usesIn returns the placeholders that some nodes have, each once.
func usesIn(nodes iter.Seq[*yaml.Node]) (uses []use) {
	seen := map[string]bool{}
	searched := map[*yaml.Node]bool{} // an alias repeats a node
	for n := range nodes {
		if searched[n] {
			continue
		}
		searched[n] = true
		for _, column := range columnsIn(n.Value) {
			if !seen[folded(column)] {
				seen[folded(column)], uses = true, append(uses, use{column, n.Line})
			}
		}
	}
	return uses
}

// usesOf returns the columns that a document needs of its cases, each once.
func usesOf(root *yaml.Node, generated generators) []use {
	uses := slices.DeleteFunc(usesIn(templateOf(root)), func(u use) bool { return generated.fill(u.column) })
	if namesItsCases(root) {
		return uses
	}
	uses = slices.DeleteFunc(uses, func(u use) bool { return folded(u.column) == nameColumn })
	return slices.Insert(uses, 0, use{nameColumn, lineOf(root, "cases")})
}

// namesItsCases reports whether a document's own name has a placeholder, and so differs from case to case.
func namesItsCases(root *yaml.Node) bool {
	_, name := member(root, "name")
	return name != nil && len(columnsIn(name.Value)) > 0
}

// casesOf returns a document's cases, and whether they could be read. Without any, it has one empty row.
func (s *source) casesOf(root *yaml.Node, generated generators) ([]row, bool) {
	key, list := member(root, "cases")
	if key == nil {
		return []row{{}}, true
	}
	before, uses := len(s.faults), usesOf(root, generated)
	var rows []row
	var columns []string
	holder := "the cases have"
	if list.Kind == yaml.ScalarNode && !isAbsent(list) {
		path := beside(filepath.Dir(s.path), list.Value)
		holder = shown(path) + " has"
		rows, columns = s.casesInFile(path, key.Line, uses)
	} else {
		rows, columns = s.casesInList(list)
	}
	switch {
	case len(s.faults) > before:
		return nil, false
	case len(rows) > maxCases:
		s.fail(key.Line, "%s more cases than the limit of %d", holder, maxCases)
	case len(uses) == 1 && !namesItsCases(root):
		s.add(warning, s.place(key.Line)+": the scenario uses no {{column}}, so its cases differ only in their names")
	}
	known := map[string]bool{}
	for _, column := range columns {
		known[folded(column)] = true
	}
	for i := range rows {
		rows[i].columns = known
	}
	s.checkColumns(generated, known, holder)
	for _, u := range uses {
		if len(columns) == 0 || known[folded(u.column)] || len(s.faults) > before+maxListed {
			continue
		}
		advice := suggest(u.column, slices.Concat(columns, generated.columns()))
		if u.column == nameColumn {
			advice += `; to name the cases by another, write name: "{{column}}"`
		}
		s.fail(u.line, "%s no column %s; %s", holder, display.Quote(u.column, 80), advice)
	}
	if len(rows) == 0 && len(s.faults) == before {
		s.fail(key.Line, "%s no rows, so nothing would be tested", holder)
	}
	return rows, len(s.faults) == before
}

func (s *source) casesInFile(path string, line int, uses []use) ([]row, []string) {
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, strings.ToLower(filepath.Ext(path))) {
		s.fail(line, `%s is a workbook; save its sheet as "CSV UTF-8", and name that file`, shown(path))
		return nil, nil
	}
	text, err := disk.ReadTextUpTo(path, maxFileMB)
	if err != nil {
		s.fail(line, "%s", display.Line(err.Error(), 400))
		return nil, nil
	}
	rows, columns, faults := readCSV(shown(path), text, uses)
	s.faults = append(s.faults, faults...)
	return rows, columns
}

func (s *source) casesInList(list *yaml.Node) (rows []row, columns []string) {
	seen := map[string]bool{}
	for _, item := range itemsOf(list) {
		if item.Kind != yaml.MappingNode {
			s.fail(item.Line, "cases takes the name of a CSV file, or a list such as [{name: paid, id: INV-7}]")
		}
		c := row{place: s.place(item.Line), cells: map[string]string{}}
		for key, v := range members(item) {
			column := folded(key.Value)
			if _, twice := c.cells[column]; twice {
				s.fail(key.Line, "this case has the column %s twice", display.Quote(key.Value, 80))
			} else if v.Kind != yaml.ScalarNode || isAbsent(v) && item.Style&yaml.FlowStyle != 0 {
				s.fail(key.Line, "a case's %s takes a single value; put text that has a comma or a bracket in quotes", display.Quote(key.Value, 80))
			}
			if c.cells[column] = v.Value; !seen[column] {
				seen[column], columns = true, append(columns, key.Value)
			}
		}
		rows = append(rows, c)
	}
	return rows, columns
}
