package universe

import (
	"encoding/json"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// An Index finds recordings in a time that does not grow with their number. It
// never changes, so all trials share one.
type Index struct {
	tools map[string]*toolIndex
}

// Each list of a toolIndex holds places in the universe's recordings, in order.
type toolIndex struct {
	Tool
	all        []int
	exact      map[string][]int // by canonical arguments
	keyed      map[string][]int // by the values of the tool's keys
	byArgument map[argument][]int
}

type argument struct{ name, value string }

// NewIndex indexes a valid universe.
func NewIndex(u *Universe) *Index {
	x := &Index{tools: make(map[string]*toolIndex, len(u.Tools))}
	for _, t := range u.Tools {
		t.OnMiss = u.PolicyFor(t)
		x.tools[t.Name] = &toolIndex{Tool: t, exact: map[string][]int{}, keyed: map[string][]int{}, byArgument: map[argument][]int{}}
	}
	for i, r := range u.Recordings {
		t, args := x.tools[r.Tool], canonical(r.Args)
		t.all, t.exact[args] = append(t.all, i), append(t.exact[args], i)
		if key, ok := t.key(args); ok {
			t.keyed[key] = append(t.keyed[key], i)
		}
		if t.OnMiss == Nearest {
			for name, value := range members(args) {
				arg := argument{name, string(value)}
				t.byArgument[arg] = append(t.byArgument[arg], i)
			}
		}
	}
	return x
}

// Tool returns the tool of that name, with the miss policy that applies to it.
func (x *Index) Tool(name string) (Tool, bool) {
	if t, ok := x.tools[name]; ok {
		return t.Tool, true
	}
	return Tool{}, false
}

// Has reports whether a defined tool was recorded with just these arguments.
func (x *Index) Has(tool string, args json.RawMessage) bool {
	return len(x.tools[tool].exact[canonical(args)]) > 0
}

func canonical(raw json.RawMessage) string {
	if c, err := exactjson.Canonical(raw); err == nil {
		return string(c)
	}
	return string(raw)
}

func members(object string) map[string]json.RawMessage {
	var m map[string]json.RawMessage
	_ = json.Unmarshal([]byte(object), &m) // what is not an object has none
	return m
}

// key returns the values of the tool's keys, if it has keys and args has them all.
func (t *toolIndex) key(args string) (string, bool) {
	if len(t.Keys) == 0 {
		return "", false
	}
	var key strings.Builder
	values := members(args)
	for _, name := range t.Keys {
		if values[name] == nil {
			return "", false
		}
		key.Write(values[name])
		key.WriteByte(',')
	}
	return key.String(), true
}

// A Replay is one trial's use of an index. Its methods take a defined tool, and
// return a place in the universe's recordings.
type Replay struct {
	index *Index
	spent map[int]bool
	next  map[*int]int // by a list's first element, how many at its start are spent
}

// Replay starts with no recording spent.
func (x *Index) Replay() *Replay {
	return &Replay{index: x, spent: map[int]bool{}, next: map[*int]int{}}
}

// Match takes the first recording with equal arguments, else the first that
// agrees on all of the tool's keys.
func (r *Replay) Match(tool string, args json.RawMessage) (int, bool) {
	t, plain := r.index.tools[tool], canonical(args)
	i, ok := r.first(t.exact[plain])
	if !ok {
		if key, has := t.key(plain); has {
			i, ok = r.first(t.keyed[key])
		}
	}
	return r.take(t, i, ok)
}

// Nearest takes the recording with the most equal arguments, the earliest on a
// tie. The tool's policy must be Nearest.
func (r *Replay) Nearest(tool string, args json.RawMessage) (int, bool) {
	t := r.index.tools[tool]
	best, ok := r.first(t.all)
	equal := map[int]int{}
	for name, value := range members(canonical(args)) {
		for _, i := range t.byArgument[argument{name, string(value)}] {
			if r.spent[i] {
				continue
			}
			if equal[i]++; equal[i] > equal[best] || equal[i] == equal[best] && i < best {
				best = i
			}
		}
	}
	return r.take(t, best, ok)
}

func (r *Replay) first(list []int) (int, bool) {
	if len(list) == 0 {
		return 0, false
	}
	n := r.next[&list[0]]
	for n < len(list) && r.spent[list[n]] {
		n++
		r.next[&list[0]] = n
	}
	if n == len(list) {
		return 0, false
	}
	return list[n], true
}

func (r *Replay) take(t *toolIndex, i int, found bool) (int, bool) {
	if found && t.Mode == Sequence {
		r.spent[i] = true
	}
	return i, found
}
