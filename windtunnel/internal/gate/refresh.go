package gate

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/stats"
)

// Save writes the baseline to a file, and returns what its owner should know, a sentence
// at a time. In place of an earlier baseline it says how the refresh lowers the bar,
// if it does, and keeps each scenario's first counts. It replaces no other kind of file.
func (b *Baseline) Save(path string) (notes []string, err error) {
	if len(b.gaps) > 0 {
		return nil, errors.New("a baseline needs a sound sample of every scenario: " + b.uncompared(nil)[0])
	}
	saved := &Baseline{label: b.label, entries: slices.Clone(b.entries)}
	notes = saved.describe()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		earlier, err := Load(path)
		if err != nil {
			return nil, fmt.Errorf("%w; it stays as it is, so mend it, or delete it to start anew", err)
		}
		notes = append(notes, saved.refresh(earlier)...)
	}
	data, err := saved.encode()
	if err != nil {
		return nil, err
	}
	return notes, disk.Write(path, data)
}

func (b *Baseline) describe() []string {
	var total count
	var never, scripted []string
	for i, title := range titles(b.entries) {
		e := b.entries[i]
		total = count{total.Passed + e.Passed, total.Trials + e.Trials}
		if e.Passed == 0 {
			never = append(never, title)
		}
		if e.Scripted {
			scripted = append(scripted, title)
		}
	}
	notes := []string{fmt.Sprintf("The baseline has %s of %s, which passed %d of %s (%s).",
		display.Plural(len(b.entries), "scenario"), b.label, total.Passed, display.Plural(total.Trials, "trial"), display.Percent(total.rate()))}
	return slices.Concat(notes, listing("These never passed, so no fall of theirs can be seen", never), listing("These ran on a scripted model", scripted))
}

// listing returns a sentence that ends in the items, or none if there is no item.
func listing(lead string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	return []string{lead + ": " + strings.Join(shortened(items), ", ") + "."}
}

// refresh takes the anchors over from an earlier baseline, and says how b asks less than it did.
func (b *Baseline) refresh(earlier *Baseline) (notes []string) {
	found, dropped := match(earlier.entries, b.entries)
	var steps, sinceAnchor, reversed []stats.Pair
	var lower, scripted []string
	var trialsBefore, trialsAfter int
	for i, title := range titles(b.entries) {
		if found[i] < 0 {
			continue
		}
		was, is := earlier.entries[found[i]], &b.entries[i]
		if was.anchor() != is.count {
			is.Anchor = new(was.anchor())
		}
		steps = append(steps, pairOf(was.count, is.count))
		sinceAnchor, reversed = append(sinceAnchor, pairOf(was.anchor(), is.count)), append(reversed, pairOf(is.count, was.anchor()))
		trialsBefore, trialsAfter = trialsBefore+was.Trials, trialsAfter+is.Trials
		if is.rate() < was.rate() {
			lower = append(lower, fmt.Sprintf("%s (%s to %s)", title, was.count, is.count))
		}
		if is.Scripted && !was.Scripted {
			scripted = append(scripted, title)
		}
	}
	const lowers = "This refresh lowers the bar"
	if before, after := stats.Rates(steps); after < before-tie {
		notes = append(notes, fmt.Sprintf("%s: the pass rate goes from %s to %s.", lowers, percent(before), percent(after)))
		notes = append(notes, listing("These passed less often", lower)...)
	} else {
		notes = listing("The pass rate of the suite holds, but this refresh lowers the bar for", lower)
	}
	if 4*trialsAfter < 3*trialsBefore {
		notes = append(notes, fmt.Sprintf("%s: it has %d trials in place of %d, so the gate will miss larger falls.", lowers, trialsAfter, trialsBefore))
	}
	notes = slices.Concat(notes, listing(lowers+", since it drops", titles(dropped)),
		listing(lowers+", since a scripted model replaces the live one in", scripted), slide(sinceAnchor, DefaultRisk))
	if stats.Significant(stats.BroadFall(reversed...), DefaultRisk) { // a real rise is the new mark to keep
		for i := range b.entries {
			b.entries[i].Anchor = nil
		}
	}
	return notes
}

// slide returns a sentence if the pass rate has fallen since the anchors by more than noise.
func slide(sinceAnchor []stats.Pair, risk float64) []string {
	p := stats.BroadFall(sinceAnchor...)
	if !stats.Significant(p, risk) {
		return nil
	}
	before, after := stats.Rates(sinceAnchor)
	return []string{fmt.Sprintf("Since the first baseline the pass rate has slid from %s to %s, which is more than noise (p = %.2g). "+
		"To accept that, delete the file and write it anew.", percent(before), percent(after), p)}
}
