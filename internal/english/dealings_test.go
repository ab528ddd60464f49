package english_test

import (
	"regexp"
	"testing"

	"github.com/windtunnel/windtunnel/internal/english"
)

func TestCuesOfDealings(t *testing.T) {
	for name, c := range map[string]struct {
		cue        *regexp.Regexp
		has, lacks []string
	}{
		"RuledOut": {english.RuledOut,
			[]string{"A hot kiln can’t be opened.", "That isn't currently allowed.", "It is against our studio rules.", "The jug does not qualify."},
			[]string{"The jug is eligible.", "I have not fired it yet."}},
		"Command": {english.Command,
			[]string{"Please don't touch the top shelf.", "From now on, ask me."},
			[]string{"I don't remember the shelf.", "It was only a mug."}},
		"Restriction": {english.Restriction,
			[]string{"You must not fire it.", "I don't want it fired."},
			[]string{"I don't know when it was fired."}},
		"Inquiry": {english.Inquiry,
			[]string{"What do I have in the kiln?", "How many shelves are free?"},
			[]string{"Can you drop my firing?", "What about dropping it?", "When is it? Drop it."}},
		"Several": {english.Several,
			[]string{"Fire both.", "Drop all of my firings."},
			[]string{"That is all, thanks.", "Fire the jug."}},
		"BackReference": {english.BackReference,
			[]string{"How tall is the first one?", "Use the glaze I mentioned."},
			[]string{"First, how tall is it?", "Keep the original glaze."}},
		"Surplus": {english.Surplus,
			[]string{"no other writes", "this call was not expected", "only the expected writes"},
			[]string{"expected a call", "heat limit"}},
		"Shortfall": {english.Shortfall,
			[]string{"missing call", "the agent didn't call it"},
			[]string{"an unexpected call"}},
	} {
		for want, texts := range map[bool][]string{true: c.has, false: c.lacks} {
			for _, text := range texts {
				if c.cue.MatchString(text) != want {
					t.Errorf("%s in %q is not %v", name, text, want)
				}
			}
		}
	}
}
