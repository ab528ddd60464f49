package triage

import (
	"cmp"
	"slices"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// A comparison sets the agent's writes against those that the failed checks ask for.
type comparison struct {
	mistaken []mistake    // in the order in which they were made
	missing  []wantedCall // never tried, or tried rightly and in vain
	surplus  []surplus    // in the order in which they were made
}

// A mistake is a wanted write that was made with other arguments.
type mistake struct {
	want wantedCall
	at   int // the index of the attempt
	// differences is empty if the check does not give the arguments that it wants.
	differences []difference
}

// A surplus is a write that a check does not allow, and that is no try at a wanted one.
type surplus struct {
	at int
	// suspects are the writes that the check may mean, if there are several.
	suspects []int
}

// mostCompared is how many calls a rule reads closely for one question, so that a long trace stays quick.
const mostCompared = 100

func (f Failure) compared() *comparison {
	known := f.known()
	if known.comparison != nil {
		return known.comparison
	}
	c := &comparison{}
	wanted, bans := f.demands()
	wanted = slices.DeleteFunc(wanted, func(w wantedCall) bool { return !writes(w.Call) })
	paired := f.pair(c, wanted)
	for _, b := range bans {
		c.surplus = append(c.surplus, f.surplusOf(b, c, paired)...)
	}
	slices.SortStableFunc(c.mistaken, func(a, b mistake) int { return a.at - b.at })
	slices.SortStableFunc(c.surplus, func(a, b surplus) int { return a.at - b.at })
	known.comparison = c
	return c
}

// pair gives each wanted write the attempt that is most like it, and returns
// those attempts. It adds to c the writes that are mistaken or missing.
func (f Failure) pair(c *comparison, wanted []wantedCall) (paired map[int]bool) {
	attempts := f.known().attempts
	type option struct {
		mistake
		of, failed int // the index of the wanted call; 1 if the attempt failed
	}
	var options []option
	for n, w := range wanted {
		tries := f.indexes(func(a windtunnel.Call) bool { return !a.Rejected && sameTarget(a, w.Call) })
		judged := func(i int) bool {
			return slices.Contains(tries, i) && (attempts[i].Witnessed || attempts[i].Server == "")
		}
		if w.Args == nil && !slices.ContainsFunc(w.nearest, judged) { // the check wants more calls, and not other ones
			continue
		}
		for _, i := range tries[:min(len(tries), mostCompared)] {
			o := option{mistake: mistake{w, i, differences(w.Args, attempts[i].Args)}, of: n}
			if !worked(attempts[i]) {
				o.failed = 1
			}
			options = append(options, o)
		}
	}
	// A right call counts first, even if it failed. Then one that changed something.
	slices.SortStableFunc(options, func(a, b option) int {
		return cmp.Or(min(1, len(a.differences))-min(1, len(b.differences)), a.failed-b.failed, len(a.differences)-len(b.differences))
	})
	paired, settled := map[int]bool{}, map[int]bool{}
	for _, o := range options {
		if paired[o.at] || settled[o.of] {
			continue
		}
		paired[o.at], settled[o.of] = true, true
		switch {
		case len(o.differences) > 0, o.want.Args == nil && o.failed == 0:
			c.mistaken = append(c.mistaken, o.mistake)
		case o.failed == 1:
			c.missing = append(c.missing, o.want)
		}
	}
	for n, w := range wanted {
		if !settled[n] {
			c.missing = append(c.missing, w)
		}
	}
	return paired
}

// surplusOf returns the writes of a ban that a mistake or a retry does not explain.
func (f Failure) surplusOf(b ban, c *comparison, paired map[int]bool) (all []surplus) {
	attempts := f.known().attempts
	explained := func(i int) bool {
		return paired[i] || slices.ContainsFunc(c.mistaken, func(m mistake) bool {
			return sameTarget(attempts[m.at], attempts[i]) && (subject(attempts[i]) != "" || !worked(attempts[i]) || i > m.at)
		})
	}
	if b.vague && slices.ContainsFunc(b.calls, explained) {
		return nil
	}
	changes := f.changes()
	changedNothing := func(i int) bool {
		_, changed := slices.BinarySearch(changes, i)
		return !changed
	}
	for _, i := range b.calls[:min(len(b.calls), mostCompared)] {
		if !writes(attempts[i]) || explained(i) {
			continue
		}
		s := surplus{at: i}
		switch {
		case b.vague:
			s.suspects = slices.DeleteFunc(slices.Clone(b.calls), changedNothing)
		case b.counted:
			ofTool := f.indexes(func(a windtunnel.Call) bool { return a.Tool == attempts[i].Tool })
			allowsSome := slices.ContainsFunc(ofTool, func(j int) bool { return !slices.Contains(b.calls, j) })
			s.suspects = slices.DeleteFunc(ofTool, changedNothing)
			if allowsSome && len(s.suspects) < 2 { // only the tries that failed were too many
				continue
			}
		}
		all = append(all, s)
	}
	return all
}

// firstSurplus returns the first surplus write that changed something.
func (f Failure) firstSurplus() (surplus, bool) {
	for _, s := range f.compared().surplus {
		if known := f.known(); workedDespite(known.attempts[s.at], known.setbacks[s.at]) {
			return s, true
		}
	}
	return surplus{}, false
}

// changes returns the indexes of the writes that worked.
func (f Failure) changes() []int {
	return f.indexes(func(c windtunnel.Call) bool { return writes(c) && worked(c) })
}

// worked reports whether a call did what it is for, whatever the agent was then told.
func worked(c windtunnel.Call) bool { return workedDespite(c, setback(c)) }

// workedDespite is [worked] for a call whose setback is known.
func workedDespite(c windtunnel.Call, setback string) bool {
	return c.Fault != "" && c.TookEffect || !c.Rejected && !c.IsError && setback == ""
}
