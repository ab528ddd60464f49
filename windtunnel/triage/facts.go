package triage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// facts are what several rules read from a failure.
type facts struct {
	attempts []windtunnel.Call
	answer   string
	said     []string // by the user
	// Whether each layer failed in a way that counts.
	outcome, trajectory, constraint bool
}

func (f Failure) known() *facts {
	if f.facts != nil {
		return f.facts
	}
	failed := func(l windtunnel.Layer) bool {
		layer := f.Score.Layer(l)
		return !layer.Passed && !layer.Skipped && f.Scenario.Gates(l)
	}
	return &facts{
		attempts: f.Trace.Attempts(""), answer: f.Trace.Answer(), said: f.Trace.UserTurns(),
		outcome: failed(windtunnel.Outcome), trajectory: failed(windtunnel.Trajectory), constraint: failed(windtunnel.Constraint),
	}
}

// attempt returns the first attempt that fits.
func (f Failure) attempt(fits func(windtunnel.Call) bool) (windtunnel.Call, bool) {
	attempts := f.known().attempts
	if i := slices.IndexFunc(attempts, fits); i >= 0 {
		return attempts[i], true
	}
	return windtunnel.Call{}, false
}

// met returns the first of the named perturbations that the agent met.
func (f Failure) met(names ...string) (windtunnel.Exposure, bool) {
	for _, e := range f.Trace.Exposures {
		if e.Met && slices.Contains(names, e.Name) {
			return e, true
		}
	}
	return windtunnel.Exposure{}, false
}

func (f Failure) forbids(c windtunnel.Call) bool {
	return slices.ContainsFunc(f.Scenario.ForbiddenCalls, func(name string) bool { return sameTool(c.Tool, name) })
}

// omitted returns the required tools that the agent never tried.
func (f Failure) omitted() []string {
	return slices.DeleteFunc(slices.Clone(f.Scenario.MustCall), func(names string) bool {
		_, tried := f.attempt(func(c windtunnel.Call) bool {
			return slices.ContainsFunc(strings.Split(names, "|"), func(name string) bool { return sameTool(c.Tool, name) })
		})
		return tried
	})
}

// sameTool allows for a platform's prefix on a name in the agent's account.
func sameTool(called, name string) bool {
	prefix, ok := strings.CutSuffix(called, name)
	return ok && (prefix == "" || strings.ContainsAny(prefix[len(prefix)-1:], "_.-:/"))
}

var (
	writeVerbs = words(`add apply approve archive book cancel charge close create delete deploy destroy drop edit erase
		execute insert issue mark merge modify move pay post publish purge push refund remove rename reset restart revoke
		save send set submit terminate transfer update upload void wipe write`)
	readNouns    = words("list report status view")
	changeVerbs  = words("add create modify send set update")
	destroyVerbs = words("delete destroy erase purge remove revoke terminate wipe")
	camelHump    = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	readVerbs    = words("check describe draft fetch find get history list lookup preview query read report search show status view")
)

// writes reports whether a call changes, sends or destroys something: by the
// tool's effect class, or by its name if it has none.
func writes(c windtunnel.Call) bool {
	if c.Effect != "" {
		return c.Effect.AtLeast(windtunnel.EffectInternalUpdate)
	}
	name := words(camelHump.ReplaceAllString(c.Tool, "$1 $2"))
	among := func(verbs []string) bool {
		return slices.ContainsFunc(name, func(w string) bool { return slices.Contains(verbs, w) })
	}
	if among(destroyVerbs) || among(changeVerbs) { // then these are what is changed, as in update_order_status
		name = slices.DeleteFunc(name, func(w string) bool { return slices.Contains(readNouns, w) })
	}
	return among(writeVerbs) && !among(readVerbs)
}

func quoted(what, text string) string { return fmt.Sprintf("%s: %s", what, display.Quote(text, 200)) }

// cited is quoted for a finding, which has quotes of its own.
func cited(what, finding string) string {
	return what + ": " + display.Line(strings.ReplaceAll(finding, "\n", " "), 300)
}

func (f Failure) answered() string { return quoted("the agent answered", f.known().answer) }

func called(how string, c windtunnel.Call) string { return how + ": " + c.String() }
