package scorers

import "slices"

// An argIndex finds the attempts that have the values that a pattern names, so
// that many patterns need not each be tried on every attempt. It holds only
// values that some pattern names.
type argIndex struct {
	attempts []attempt
	root     argNode
	unknown  []int // the attempts without arguments, which cannot be ruled out
}

// An argNode is a place in the arguments, or one value in such a place.
type argNode struct {
	next    map[any]*argNode // by a member's name, an item's position, or a value
	holders []int            // the attempts that have the value, as places in argIndex.attempts
}

func indexArgs(attempts []attempt, patterns []Pattern) *argIndex {
	x := &argIndex{attempts: attempts}
	for _, p := range patterns {
		x.valuesIn(p)
	}
	if len(x.root.next) == 0 {
		return x
	}
	for i, a := range attempts {
		if len(a.Args) == 0 {
			x.unknown = append(x.unknown, i)
			continue
		}
		x.root.walk(decode(a.Args), (*argNode).find, func(value *argNode) { value.holders = append(value.holders, i) })
	}
	return x
}

// valuesIn returns the node of each value that p names, and adds those that are new.
func (x *argIndex) valuesIn(p Pattern) (values []*argNode) {
	for _, c := range p.conditions {
		x.root.walk(c.args, (*argNode).add, func(value *argNode) { values = append(values, value) })
	}
	return values
}

// candidates returns, in order, the attempts that may match one of the index's patterns.
func (x *argIndex) candidates(p Pattern) []attempt {
	values := x.valuesIn(p)
	if len(values) == 0 {
		return x.attempts
	}
	rarest := slices.MinFunc(values, func(a, b *argNode) int { return len(a.holders) - len(b.holders) })
	places := slices.DeleteFunc(slices.Clone(rarest.holders), func(place int) bool {
		return slices.ContainsFunc(values, func(value *argNode) bool {
			_, holds := slices.BinarySearch(value.holders, place)
			return !holds
		})
	})
	places = append(places, x.unknown...)
	slices.Sort(places)
	candidates := make([]attempt, len(places))
	for i, place := range places {
		candidates[i] = x.attempts[place]
	}
	return candidates
}

// walk visits the node of each string, number, boolean and null in a decoded
// value. It goes down by step, and no further where that gives nil.
func (n *argNode) walk(v any, step func(*argNode, any) *argNode, visit func(*argNode)) {
	if n == nil {
		return
	}
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			step(n, name).walk(member, step, visit)
		}
	case []any:
		for i, item := range v {
			step(n, i).walk(item, step, visit)
		}
	default:
		if value := step(n, v); value != nil {
			visit(value)
		}
	}
}

func (n *argNode) find(key any) *argNode { return n.next[key] }

func (n *argNode) add(key any) *argNode {
	if n.next == nil {
		n.next = map[any]*argNode{}
	}
	if n.next[key] == nil {
		n.next[key] = &argNode{}
	}
	return n.next[key]
}
