package scorers

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// suspects stands in for [culprits] where no changes are on record. For each part of a value
// that is not wanted, it finds the write whose arguments or name are echoed there. In doubt it names none.
func suspects(t *windtunnel.Trace, source, path string, wanted json.RawMessage) (calls []attempt) {
	writes := writesTo(t, source)
	if len(writes) == 0 {
		return nil
	}
	differences := unwanted(t.Observations[source], path, wanted)
	for _, d := range differences[:min(len(differences), mostCompared)] {
		if !d.Added {
			continue
		}
		// A write that only speaks of the same record is echoed by the wanted value too.
		instead := d
		if i := slices.IndexFunc(differences, func(other exactjson.Difference) bool { return !other.Added && other.Path == d.Path }); i >= 0 {
			instead = differences[i]
		} else {
			instead.Value, instead.Beside = nil, nil
		}
		if i := bestEchoed(writes, wordsOf(d), wordsOf(instead)); i >= 0 {
			calls, writes = append(calls, writes[i].attempt), slices.Delete(writes, i, i+1)
		}
	}
	slices.SortFunc(calls, func(a, b attempt) int { return a.index - b.index })
	return calls
}

// unwanted compares the state at a path with what is wanted there. For a count that is too
// high, it returns the items that are plainly too many: all if none is wanted, and otherwise the repeats.
func unwanted(state json.RawMessage, path string, wanted json.RawMessage) (differences []exactjson.Difference) {
	got := lookUp(state, path)
	list, isCount := strings.CutSuffix("."+path, ".#")
	if !isCount {
		return exactjson.Differences(path, decode(wanted), decode([]byte(got.Raw)))
	}
	limit, seen := gjson.ParseBytes(wanted).Int(), map[string]bool{}
	for _, item := range lookUp(state, strings.TrimPrefix(list, ".")).Array() {
		if got.Int() > limit && (limit == 0 || seen[item.Raw]) {
			differences = append(differences, exactjson.Difference{Added: true, Value: json.RawMessage(item.Raw)})
		}
		seen[item.Raw] = true
	}
	return differences
}

// A write is a call that may have changed some state, with the words that it may have left there.
type write struct {
	attempt
	values []string // of its arguments, each as [english.Spaced] gives it
	verbs  []string // the words of its name, which a value such as "cancelled" may begin with
}

// writesTo returns the last of the calls that may have changed a server's state. Any may have changed a probe's.
func writesTo(t *windtunnel.Trace, source string) (writes []write) {
	if len(t.Witnessed) == 0 { // asking for the attempts would tell the scoring that the check rests on them
		return nil
	}
	isServer := slices.ContainsFunc(t.Tools, func(tool windtunnel.Tool) bool { return tool.Server == source })
	for i, c := range slices.Backward(t.Attempts("")) {
		if !c.Witnessed || !c.TookEffect || c.Effect == windtunnel.EffectRead || isServer && c.Server != source || len(writes) == mostCompared {
			continue
		}
		w := write{attempt: attempt{Call: c, index: i}}
		for l := range leavesOf(string(c.Args)) {
			if value := english.Spaced(exactjson.Text([]byte(l.raw))); strings.TrimSpace(value) != "" {
				w.values = append(w.values, value)
			}
		}
		for _, word := range toolname.Words(c.Tool) {
			if len(word) >= len("void") { // a shorter word begins too many others
				w.verbs = append(w.verbs, " "+word)
			}
		}
		writes = append(writes, w)
	}
	return writes
}

// echoes counts the write's values, and the words of its name, that some spaced words have.
func (w write) echoes(words string) (n int) {
	for _, text := range slices.Concat(w.values, w.verbs) {
		if strings.Contains(words, text) {
			n++
		}
	}
	return n
}

// isNamedIn reports whether more of the write is echoed than a bare number, which may be there by chance.
func (w write) isNamedIn(words string) bool {
	return slices.ContainsFunc(slices.Concat(w.values, w.verbs), func(text string) bool {
		return strings.ContainsFunc(text, unicode.IsLetter) && strings.Contains(words, text)
	})
}

// bestEchoed returns the index of the write that got echoes most, among those that it echoes more than wanted
// does. Of repeats of one call it is the latest, which writes has first. It is -1 if no one write stands out.
func bestEchoed(writes []write, got, wanted string) int {
	best, most, tied := -1, 0, false
	for i, w := range writes {
		switch n := w.echoes(got); {
		case n <= w.echoes(wanted) || !w.isNamedIn(got):
		case n > most:
			best, most, tied = i, n, false
		case n == most:
			tied = tied || w.Tool != writes[best].Tool || !exactjson.Equal(w.Args, writes[best].Args)
		}
	}
	if tied {
		return -1
	}
	return best
}

// wordsOf returns the words of a difference: its path, its value, and the values beside it in its record.
func wordsOf(d exactjson.Difference) string {
	words := english.Spaced(d.Path)
	for _, raw := range append([]json.RawMessage{d.Value}, d.Beside...) {
		for l := range leavesOf(string(raw)) {
			words += "|" + english.Spaced(exactjson.Text([]byte(l.raw)))
		}
	}
	return words
}
