package scenariofile

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
)

// parseYAML returns the root of each document that is not empty.
func parseYAML(text string) ([]*yaml.Node, *remark) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && len(roots) == 0:
			return nil, faultAt(1, "the file has no scenario")
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, syntaxFault(text, err)
		case !isAbsent(document.Content[0]):
			roots = append(roots, document.Content[0])
		}
	}
}

// writeOut replaces the aliases and merge keys in documents by what they stand for, within
// the limits. It also refuses what YAML reads without complaint, but not as it was meant.
func writeOut(documents []*yaml.Node) *remark {
	values, used := 0, map[*yaml.Node]bool{}
	var visit func(n *yaml.Node, depth int) *remark
	visit = func(n *yaml.Node, depth int) *remark {
		switch values++; {
		case depth > maxDepth:
			return faultAt(n.Line, "values are nested past the limit of %d levels", maxDepth)
		case values > maxValues:
			return faultAt(n.Line, "with its aliases written out, the file is past the limit of %d values", maxValues)
		}
		for i, inner := range n.Content {
			if inner.Kind == yaml.AliasNode {
				n.Content[i], used[inner.Alias] = inner.Alias, true
			}
			if problem := visit(n.Content[i], depth+1); problem != nil {
				return problem
			}
		}
		if problem := misread(n); problem != nil || n.Kind != yaml.MappingNode {
			return problem
		}
		return mergeMembers(n)
	}
	for _, root := range documents {
		if problem := visit(root, 0); problem != nil {
			return problem
		}
	}
	return unusedHolder(documents, used)
}

// mergeMembers checks a mapping's keys, and adds the members that its merge key brings.
func mergeMembers(n *yaml.Node) *remark {
	var own, merged []*yaml.Node
	lines := map[string]int{}
	for key, v := range members(n) {
		switch {
		case key.Kind != yaml.ScalarNode:
			return faultAt(key.Line, "%s", quotePlaceholder)
		case key.Tag == "!!merge":
			merged = append(merged, itemsOf(v)...)
		case lines[key.Value] > 0:
			return faultAt(key.Line, "the key %s is given twice, first on line %d", display.Quote(key.Value, 80), lines[key.Value])
		default:
			own, lines[key.Value] = append(own, key, v), key.Line
		}
	}
	for _, other := range merged {
		if other.Kind != yaml.MappingNode {
			return faultAt(other.Line, "<< merges only keys with their values")
		}
		for key, v := range members(other) {
			if lines[key.Value] == 0 {
				own, lines[key.Value] = append(own, key, v), key.Line
			}
		}
	}
	n.Content = own
	return nil
}

// members yields the keys and values of a mapping, and nothing for any other node.
func members(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// member returns a mapping's key of that name and its value, or nil for both.
func member(n *yaml.Node, name string) (key, value *yaml.Node) {
	for key, value := range members(n) {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

// lineOf returns the line of a mapping's key, or the mapping's own if it has no such key.
func lineOf(n *yaml.Node, name string) int {
	if key, _ := member(n, name); key != nil {
		return key.Line
	}
	return n.Line
}

// itemsOf returns a list's items. Any other value stands for a list of one.
func itemsOf(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

// isPlain reports whether n is a scalar with neither quotes nor a tag.
func isPlain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 }

// isAbsent reports whether nothing at all was written, as after "key:".
func isAbsent(n *yaml.Node) bool { return isPlain(n) && n.Value == "" }

// nodesOf yields a node and all that stand under it.
func nodesOf(n *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) { walk(n, yield) }
}

func walk(n *yaml.Node, yield func(*yaml.Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool { return !walk(inner, yield) })
}

// valuesOf returns the scalars under a node that are no keys.
func valuesOf(n *yaml.Node) (values []*yaml.Node) {
	if n.Kind == yaml.ScalarNode {
		return []*yaml.Node{n}
	}
	for i, inner := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			values = append(values, valuesOf(inner)...)
		}
	}
	return values
}

// templateOf yields every node of a document but its cases and its generators.
func templateOf(root *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		for key, v := range members(root) {
			if key.Value != "cases" && key.Value != generateKey && !walk(v, yield) {
				return
			}
		}
	}
}

// sizeOf returns roughly how many bytes one scenario of a document takes up.
func sizeOf(root *yaml.Node) (bytes int) {
	const perValue = 32
	for n := range templateOf(root) {
		bytes += perValue + len(n.Value)
	}
	return bytes
}
