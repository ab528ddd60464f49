package scenariofile

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A draw has the generated values of one trial, by the folded name of the placeholder.
type draw map[string]drawnCell

// draw returns the values that a scenario's trial of that number gets under a seed.
func (all generators) draw(scenario string, seed uint64, number int) draw {
	return all.choose(fmt.Sprintf("%d %d %s", seed, number, scenario), nil)
}

// choose gives each generator an item that no other has. A generator's choice follows from the
// key and its own name, so other generators change it only by taking its item first.
//
// If wanted is not nil, a generator takes the first free item among those that wanted has
// for its name, and that item is removed there.
func (all generators) choose(key string, wanted map[string][]uint64) draw {
	d, taken := draw{}, map[string]bool{}
	for _, g := range all {
		isFree := func(number uint64) bool { return g.mayRepeat || !taken[identity(g.item(number))] }
		var item []drawnCell
		if i := slices.IndexFunc(wanted[g.name], isFree); i >= 0 {
			item = g.item(wanted[g.name][i])
			wanted[g.name] = slices.Delete(wanted[g.name], i, i+1)
		}
		for attempt := 0; item == nil; attempt++ { // checkRoom has made sure that one is free
			// Saved runs and recordings depend on this text, so it never changes.
			sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", key, folded(g.name), attempt))
			if number := binary.BigEndian.Uint64(sum[:]) % g.size; isFree(number) {
				item = g.item(number)
			}
		}
		if !g.mayRepeat {
			taken[identity(item)] = true
		}
		for i, column := range g.columns {
			d[folded(column)] = item[i]
		}
	}
	return d
}

// samples returns draws that have, between them, every item of each list and both ends of each range.
// Without generators there is one, which is nil.
func (all generators) samples() []draw {
	if len(all) == 0 {
		return []draw{nil}
	}
	wanted := map[string][]uint64{}
	for _, g := range all {
		wanted[g.name] = []uint64{0, g.size - 1}
		for number := uint64(1); g.isList && number < g.size-1; number++ {
			wanted[g.name] = append(wanted[g.name], number)
		}
	}
	left := func() (n int) {
		for _, numbers := range wanted {
			n += len(numbers)
		}
		return n
	}
	// An item may be one that other generators always take, so the search must be able to give up.
	const mostInVain = 100
	var samples []draw
	for inVain := 0; left() > 0 && inVain < mostInVain; {
		before := left()
		if d := all.choose(fmt.Sprint("sample ", len(samples), inVain), wanted); left() < before {
			samples = append(samples, d)
		} else {
			inVain++
		}
	}
	return samples
}

// describe names the values of a draw, for a message.
func (all generators) describe(d draw) string {
	var values []string
	for _, column := range slices.Sorted(slices.Values(all.columns())) {
		values = append(values, column+" "+display.Quote(d[folded(column)].text, 60))
	}
	return display.Line(strings.Join(values, ", "), 400)
}

// tryDraws builds a case with further draws than the one that r has read. It adds the faults of the
// first that has any, and warnings for lines that have none yet.
func (r *reader) tryDraws(root *yaml.Node, all generators, draws []draw) {
	for _, d := range draws {
		if r.failed() || !r.take(sizeOf(root)) {
			return
		}
		next := &reader{source: r.source, row: r.row, drawn: d, caseNames: map[string]int{}}
		next.scenario(root)
		for _, m := range next.remarks {
			if !slices.ContainsFunc(r.remarks, func(known remark) bool { return known.line == m.line && known.kind == m.kind }) {
				m.text += " (with " + all.describe(d) + ")"
				r.remark(m)
			}
		}
	}
}

// generated returns a scenario that reads its document again for each trial. Sample is any of its draws.
func (s *source) generated(root *yaml.Node, c row, all generators, sample windtunnel.Scenario) windtunnel.Scenario {
	scenario := windtunnel.Generate(sample.Name, func(*rand.Rand) windtunnel.Scenario { return sample })
	// This takes the place of Generate's own, whose function cannot return an error.
	scenario.Generator = func(seed uint64, number int) (windtunnel.Scenario, error) {
		r := s.readDraw(c, all.draw(sample.Name, seed, number))
		built := r.scenario(root)
		if r.isTooLarge() {
			r.fail(root.Line, tooLarge, maxTotalMB)
		}
		r.report([]row{c}, [][]remark{r.remarks})
		if err := r.err(); err != nil {
			return built, fmt.Errorf("%w (with %s)", err, all.describe(r.drawn))
		}
		return built, nil
	}
	return scenario
}

// readDraw returns a reader that changes nothing of s, since trials are drawn at once.
func (s *source) readDraw(c row, d draw) *reader {
	l := newLoader(s.named)
	l.built = maps.Clone(s.built)
	return &reader{source: &source{loader: l, path: s.path, dir: s.dir}, row: c, drawn: d, caseNames: map[string]int{}}
}
