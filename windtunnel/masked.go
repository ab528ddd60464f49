package windtunnel

import (
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// maskedEvidence says so if the layer found a forbidden fact absent from words
// in which a credential was masked, since the fact may be that very credential.
func (l *layerScorer) maskedEvidence() []Result {
	forbidsWords := func(r Result) bool { return hasKind(r.Findings(), KindForbiddenFact) }
	if !l.trace.hasMaskedWords() || !slices.ContainsFunc(l.passed, forbidsWords) {
		return nil
	}
	return []Result{undecided("a credential was masked in the agent's words when they were saved, so a forbidden fact may be hidden there; run the agent again")}
}

// hasMaskedWords reports whether the agent's words come from a file that has a placeholder for some of them.
func (t *Trace) hasMaskedWords() bool {
	return slices.Contains(t.Warnings, secret.MaskedAgentText) || t.Source == Replayed &&
		slices.ContainsFunc(slices.Concat(t.messages()...), func(said string) bool { return strings.Contains(said, secret.Placeholder) })
}

// sentMaskedArguments reports whether a replayed model gave a tool the placeholder for a
// credential. If a trace's own calls were masked when it was saved, the placeholder may
// come from that, and the tool may have got the real value.
func (t *Trace) sentMaskedArguments() bool {
	return t.Source == Replayed && !slices.Contains(t.Warnings, secret.MaskedCalls) &&
		slices.ContainsFunc(t.scoring.attempts, func(c Call) bool { return strings.Contains(string(c.Args), secret.Placeholder) })
}
