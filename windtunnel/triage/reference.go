package triage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
)

// A reference is the way in which the user pointed to a record.
type reference struct {
	words string // the id, or a value that only this record has
	turn  int    // the last one with those words, or 0 if there is no reference
}

func (r reference) String() string {
	return fmt.Sprintf("the user said %s in turn %d", display.Quote(r.words, 100), r.turn)
}

// referenceTo finds where the user last pointed to the record with an id, before
// the attempt at an index. People seldom say an id: they give a title or a number
// that a tool returned beside it.
func (f Failure) referenceTo(id string, at int) (last reference) {
	known := f.known()
	said := f.sources().said[:f.turnAt(at)]
	own, others := []string{id}, map[string]bool{}
	for _, c := range known.attempts[max(0, at-mostCompared):at] {
		eachRecord(decoded(c), 0, func(values []string) {
			if slices.Contains(values, id) {
				own = append(own, values...)
				return
			}
			for _, v := range values {
				others[v] = true
			}
		})
	}
	const shortest = 4 // a shorter value may be said by chance
	for _, value := range own[:min(len(own), mostTraced)] {
		words := english.Spaced(value)
		if value != id && (others[value] || len(strings.TrimSpace(words)) < shortest) {
			continue
		}
		for turn := len(said); turn > last.turn; turn-- {
			if strings.Contains(said[turn-1].words(), words) {
				last = reference{value, turn}
			}
		}
	}
	return last
}

// eachRecord gives visit the string members of each object in a result.
func eachRecord(v gjson.Result, depth int, visit func(values []string)) {
	const deepest = 6
	if v.Type != gjson.JSON || depth > deepest {
		return
	}
	var values []string
	for _, member := range v.ForEach {
		if member.Str != "" && v.IsObject() {
			values = append(values, member.Str)
		}
		eachRecord(member, depth+1, visit)
	}
	visit(values)
}
