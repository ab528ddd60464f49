package scenariofile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
)

// generateKey holds a document's generators.
const generateKey = "generate"

// generatorMap has a document's generators by name. They are read once, before its cases.
type generatorMap struct{ deferred }

// generators are a document's, in the order in which they are drawn. That is not the file's
// order, so moving one changes nothing. Those with the fewest items have the first choice.
type generators []generator

// generatorsOf returns a document's generators, and whether they could be read.
func (s *source) generatorsOf(root *yaml.Node) (generators, bool) {
	key, given := member(root, generateKey)
	if key == nil {
		return nil, true
	}
	r := &reader{source: s}
	all := r.generators(key, given)
	if !r.failed() {
		r.checkRoom(all)
		r.checkUses(root, all)
	}
	s.report([]row{{}}, [][]remark{r.remarks})
	return all, !r.failed()
}

func (r *reader) generators(key, given *yaml.Node) (all generators) {
	switch {
	case given.Kind != yaml.MappingNode || len(given.Content) == 0:
		r.fault(key.Line, "generate takes names with their generators, as in {invoice: {id: INV-}}")
	case len(given.Content) > 2*maxGenerators:
		r.fault(key.Line, "generate has more generators than the limit of %d", maxGenerators)
	}
	for _, u := range usesIn(nodesOf(given)) {
		r.fault(u.line, "a generator cannot use {{%s}}; it is the same for every case, and knows no other generator", display.Line(u.column, 80))
	}
	if r.failed() {
		return nil
	}
	lines := map[string]int{}
	for name, n := range members(given) {
		g := r.generator(name, n)
		for _, column := range g.columns {
			if first := lines[folded(column)]; first > 0 {
				r.fault(g.line, "{{%s}} is generated twice, first on line %d; case, spaces, _ and - in a name do not count", display.Line(column, 80), first)
			}
			lines[folded(column)] = g.line
		}
		all = append(all, g)
	}
	slices.SortFunc(all, func(a, b generator) int {
		return cmp.Or(cmp.Compare(a.size, b.size), strings.Compare(folded(a.name), folded(b.name)))
	})
	return all
}

// checkRoom reports a generator that the ones before it could leave without an item of its own.
func (r *reader) checkRoom(all generators) {
	var earlier []generator
	var theirs []map[string]bool
	for _, g := range all {
		if g.mayRepeat || g.size > uint64(len(all)) {
			continue
		}
		own, contested := map[string]bool{}, map[string]bool{}
		for number := range g.size {
			own[identity(g.item(number))] = true
		}
		var rivals []string
		for i, other := range earlier {
			shared := maps.Clone(own)
			if maps.DeleteFunc(shared, func(item string, _ bool) bool { return !theirs[i][item] }); len(shared) > 0 {
				maps.Copy(contested, shared)
				rivals = append(rivals, other.name)
			}
		}
		if min(len(rivals), len(contested)) >= len(own) {
			r.fault(g.line, "%s has too few values to differ from %s in every trial; give it more, or set may_repeat: true",
				display.Line(g.name, 80), display.Line(strings.Join(rivals, " and "), 200))
		}
		earlier, theirs = append(earlier, g), append(theirs, own)
	}
}

// batchKeys are those that all trials of a scenario share.
var batchKeys = []string{"name", "tags", "pack", "owner", "cost", "gate", "min_pass_rate", "reliability"}

// checkUses reports a generated value where none can stand, and a generator that stands nowhere.
func (r *reader) checkUses(root *yaml.Node, all generators) {
	columns := all.columns()
	refuse := func(key string, n *yaml.Node) {
		for _, u := range usesIn(nodesOf(n)) {
			if all.fill(u.column) {
				r.fault(u.line, "%s is the same in every trial, so it cannot have the generated {{%s}}", key, display.Line(u.column, 80))
			}
		}
	}
	for key, v := range members(root) {
		if slices.Contains(batchKeys, key.Value) {
			refuse(key.Value, v)
		}
	}
	uses := usesIn(templateOf(root))
	cases, _ := member(root, "cases")
	for _, u := range uses {
		name, _, _ := strings.Cut(u.column, ".")
		if !all.fill(u.column) && (cases == nil || slices.ContainsFunc(all, func(g generator) bool { return folded(g.name) == folded(name) })) {
			r.fault(u.line, "nothing generates {{%s}}; %s", display.Line(u.column, 80), suggest(u.column, columns))
		}
	}
	if r.failed() { // a misspelt name is one fault
		return
	}
	for _, g := range all {
		if !slices.ContainsFunc(uses, func(u use) bool { return generators{g}.fill(u.column) }) {
			r.fault(g.line, "nothing uses the generator %s; write {{%s}} where its value belongs, or remove it", display.Line(g.name, 80), display.Line(g.columns[0], 80))
		}
	}
}

// checkColumns reports a generator that has the name of a column of the cases.
func (s *source) checkColumns(all generators, columns map[string]bool, holder string) {
	for _, g := range all {
		for _, column := range slices.Compact(append([]string{g.name}, g.columns...)) {
			if columns[folded(column)] {
				s.fail(g.line, "%s a column %s too; rename one of the two", holder, display.Quote(column, 80))
			}
		}
	}
}

func (all generators) columns() (columns []string) {
	for _, g := range all {
		columns = append(columns, g.columns...)
	}
	return columns
}

// fill reports whether one of the generators fills in the placeholder of that name.
func (all generators) fill(column string) bool {
	column = folded(column)
	return slices.ContainsFunc(all.columns(), func(own string) bool { return folded(own) == column })
}
