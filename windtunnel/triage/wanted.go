package triage

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A wantedCall is a call that a failed check asks for.
type wantedCall struct {
	// Call has the tool and its effect class, and the arguments if the check gives them.
	windtunnel.Call
	// nearest has the attempts that the check looked at in its place.
	nearest []int
}

func (w wantedCall) String() string {
	return strings.TrimSpace(w.Tool + " " + display.Line(string(w.Args), 200))
}

// A ban is a failed check that allows fewer calls than the agent made.
type ban struct {
	calls []int // indexes of attempts
	// counted says that the check may have gone by the number of calls, so that
	// the one too many may be another than it points to.
	counted bool
	// vague says that the check does not tell which of the calls it means.
	vague bool
}

// demands returns what the failed checks ask of the calls, in whichever layer
// and with whichever scorer the author wrote them.
func (f Failure) demands() (wanted []wantedCall, bans []ban) {
	for _, layer := range []windtunnel.Layer{windtunnel.Trajectory, windtunnel.Constraint, windtunnel.Outcome} {
		for _, x := range f.faults(layer) {
			// A saved score may be of another trace.
			calls := slices.DeleteFunc(slices.Clone(x.Calls), func(i int) bool { return i < 0 || i >= len(f.known().attempts) })
			switch x.Kind {
			case windtunnel.KindRequiredCall:
				if w, ok := f.callIn(x.Want); ok {
					wanted = append(wanted, wantedCall{w, calls})
				}
			case windtunnel.KindForbiddenCall, windtunnel.KindExtraCall:
				allowed := strings.FieldsFunc(x.Want, isDelimiter)
				allowsTool := func(i int) bool { return slices.Contains(allowed, f.known().attempts[i].Tool) }
				bans = append(bans, ban{calls: calls, counted: x.Kind == windtunnel.KindExtraCall && slices.ContainsFunc(calls, allowsTool)})
			case windtunnel.KindCustom:
				w, b := f.customDemands(x, calls)
				wanted, bans = append(wanted, w...), append(bans, b...)
			}
		}
	}
	return wanted, bans
}

// customDemands reads the words of a scorer of the author's own, such as
// "missing: refund {...}; unexpected: void {...}".
func (f Failure) customDemands(x windtunnel.Finding, calls []int) (wanted []wantedCall, bans []ban) {
	for part := range strings.FieldsFuncSeq(x.Got, func(r rune) bool { return r == '\n' || r == ';' }) {
		named, isNamed := f.callIn(part)
		words, _, _ := strings.Cut(part, "{")
		switch {
		case namesSurplus(words), namesSurplus(x.Policy) && !english.Shortfall.MatchString(words):
			b := ban{calls: calls}
			if len(calls) == 0 {
				b.calls = f.indexes(func(c windtunnel.Call) bool {
					return writes(c) && (!isNamed || c.Tool == named.Tool && len(differences(named.Args, c.Args)) == 0)
				})
				b.vague = true
			}
			bans = append(bans, b)
		case isNamed && english.Shortfall.MatchString(words):
			wanted = append(wanted, wantedCall{named, calls})
		}
	}
	return wanted, bans
}

// namesSurplus reports whether an author's words, or a name such as no_other_writes, speak of calls too many.
func namesSurplus(words string) bool {
	return english.Surplus.MatchString(strings.Join(toolname.Words(words), " "))
}

// callIn returns the call that a text gives: the first name of a tool, and the
// JSON object after it if there is one. The words around them do not matter.
func (f Failure) callIn(text string) (windtunnel.Call, bool) {
	head, _, _ := strings.Cut(text, "{")
	for word := range strings.FieldsFuncSeq(head, isDelimiter) {
		c, ok := f.known().tools[strings.TrimSuffix(word, ".")]
		if !ok {
			continue
		}
		// As the first item of a list, the object is read to its end and no further.
		if args := gjson.Get("["+text[len(head):], "0").Raw; gjson.Valid(args) {
			c.Args = []byte(args)
		}
		return c, true
	}
	return windtunnel.Call{}, false
}

// isDelimiter reports whether r stands between names or values in a description of them.
func isDelimiter(r rune) bool { return strings.ContainsRune(" \t\"'`,:()[]{}", r) }
