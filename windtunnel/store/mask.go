package store

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A file is masked field by field, since a variable such as PARTITION_KEY can hold
// one of its keys, enums or ids. A new field of free text needs a line in this file.

// maskTrace masks f, and lists in it the parts of the evidence that this changed.
func maskTrace(secrets secret.Set, f *traceFile) {
	changed := maskEvidence(secrets, f)
	var warnings []string
	for _, w := range f.Warnings {
		if strings.HasPrefix(w, secret.MaskedPrefix) { // the trace has been saved before
			changed = append(changed, w)
		} else {
			warnings = append(warnings, maskWarning(secrets, w))
		}
	}
	slices.Sort(changed)
	f.Warnings = list(warnings)
	f.Masked = list(convert(slices.Compact(changed), func(w string) string { return strings.TrimPrefix(w, secret.MaskedPrefix) }))

	edit(secrets.MaskName, &f.Scenario, &f.Agent, &f.Label, &f.Model, &f.Batch.Test)
	for i := range f.Bill {
		edit(secrets.MaskName, &f.Bill[i].Model)
	}
	edit(secrets.Mask, &f.Failure, &f.Broken, &f.System, &f.Instructions)
	for i := range f.Turns {
		if turn := &f.Turns[i]; turn.Role != "assistant" && turn.Role != "tool" { // scoring compares it with the masked prompt
			turn.Content = content(secrets.Mask(string(turn.Content)))
		}
	}
	for _, c := range f.Calls {
		for i, change := range c.Changes {
			c.Changes[i].Before, c.Changes[i].After = secrets.MaskJSON(change.Before), secrets.MaskJSON(change.After)
		}
	}
	for i := range f.Exposures {
		edit(secrets.MaskName, &f.Exposures[i].Name)
		edit(secrets.Mask, &f.Exposures[i].Evidence)
	}
	for i := range f.Tools {
		t := &f.Tools[i]
		t.Name, t.Description = secrets.MaskName(t.Name), secrets.Mask(t.Description)
		t.Routes = convert(t.Routes, secrets.MaskName)
		t.InputSchema, t.ResultSchema = secrets.MaskJSON(t.InputSchema), secrets.MaskJSON(t.ResultSchema)
	}
}

// maskEvidence masks what scoring judges the agent by, and returns a warning for each change.
func maskEvidence(secrets secret.Set, f *traceFile) (changed []string) {
	served := convert(f.Tools, func(t toolFile) string { return t.Name })
	f.visitEvidence(func(part string, text *string, isTool bool) {
		masked := secrets.MaskText(*text)
		// The name of a tool that was not served is the agent's own text.
		if masked != *text && isTool && slices.Contains(served, toolname.Resolve(*text, served)) {
			masked = secrets.MaskName(*text)
		}
		if masked != *text {
			*text, changed = masked, append(changed, part)
		}
	}, func(part string, raw *json.RawMessage) {
		if masked := secrets.MaskJSON(*raw); !bytes.Equal(masked, *raw) {
			*raw, changed = masked, append(changed, part)
		}
	})
	return changed
}

// maskedParts returns a warning for each part of the evidence that had something
// masked. In a file that does not say, any placeholder is taken for ours.
func (f *traceFile) maskedParts() []string {
	if f.Masked != nil {
		return convert(f.Masked, func(part string) string { return secret.MaskedPrefix + part })
	}
	var parts []string
	f.visitEvidence(func(part string, text *string, _ bool) {
		if strings.Contains(*text, secret.Placeholder) {
			parts = append(parts, part)
		}
	}, func(part string, raw *json.RawMessage) {
		if bytes.Contains(*raw, []byte(secret.Placeholder)) {
			parts = append(parts, part)
		}
	})
	slices.Sort(parts)
	return slices.Compact(parts)
}

// visitEvidence visits each text and each JSON value that scoring judges the agent by.
func (f *traceFile) visitEvidence(text func(part string, text *string, isTool bool), value func(part string, raw *json.RawMessage)) {
	for i := range f.Turns {
		turn := &f.Turns[i]
		switch turn.Role {
		case "assistant":
			text(secret.MaskedAgentText, (*string)(&turn.Content), false)
		case "tool":
			text(secret.MaskedResults, (*string)(&turn.Content), false)
		}
		for j := range turn.Calls {
			text(secret.MaskedCalls, &turn.Calls[j].Function.Name, true)
			value(secret.MaskedCalls, &turn.Calls[j].Function.Arguments)
		}
	}
	for i := range f.Calls {
		c := &f.Calls[i]
		text(secret.MaskedCalls, &c.Tool, true)
		value(secret.MaskedCalls, &c.Args)
		value(secret.MaskedResults, &c.Result)
		if c.Shown != nil {
			c.Shown = new(*c.Shown) // the trace has the same one
			text(secret.MaskedResults, &c.Shown.Text, false)
		}
	}
	for name, raw := range f.Observations {
		value(secret.MaskedState, &raw)
		f.Observations[name] = raw
	}
}

// warningKind matches the start of a warning that readers go by.
var warningKind = regexp.MustCompile(`^(?:mcp_evidence: \w+|[a-z_]+: )`)

func maskWarning(secrets secret.Set, warning string) string {
	kind := warningKind.FindString(warning)
	return kind + secrets.Mask(warning[len(kind):])
}

// maskLayer returns a masked copy of l.
func maskLayer(secrets secret.Set, l windtunnel.LayerScore) windtunnel.LayerScore {
	l.Detail, l.Quotes = secrets.Mask(l.Detail), convert(l.Quotes, secrets.Mask)
	l.Findings = convert(l.Findings, func(f windtunnel.Finding) windtunnel.Finding {
		edit(secrets.Mask, &f.Detail, &f.Want, &f.Got)
		f.Policy, f.Quotes = secrets.MaskName(f.Policy), convert(f.Quotes, secrets.Mask)
		return f
	})
	return l
}

// maskScore returns a masked copy of s.
func maskScore(secrets secret.Set, s windtunnel.Score) windtunnel.Score {
	for _, l := range []*windtunnel.LayerScore{&s.Outcome, &s.Trajectory, &s.Constraint, &s.Integrity} {
		*l = maskLayer(secrets, *l)
	}
	s.Scenario = maskScenario(secrets, s.Scenario)
	s.Warnings = convert(s.Warnings, func(w string) string { return maskWarning(secrets, w) })
	return s
}

// maskScenario returns a copy of s in which all that a file has of it is masked.
func maskScenario(secrets secret.Set, s windtunnel.Scenario) windtunnel.Scenario {
	edit(secrets.MaskName, &s.Name, &s.Pack, &s.Owner)
	edit(secrets.Mask, &s.User.Persona, &s.User.Goal)
	s.Tags = convert(s.Tags, secrets.MaskName)
	s.Policies = convert(s.Policies, func(p windtunnel.Policy) windtunnel.Policy { return windtunnel.Policy{Name: secrets.MaskName(p.Name)} })
	s.Prompt, s.UserTurns, s.ForbiddenFacts = secrets.Mask(s.Prompt), convert(s.UserTurns, secrets.Mask), convert(s.ForbiddenFacts, secrets.Mask)
	s.TargetFacts = convert(s.TargetFacts, func(group []string) []string { return list(convert(group, secrets.Mask)) })
	return s
}

// maskBatch returns a copy of b in which all that a note or a row has of it is masked.
func maskBatch(secrets secret.Set, b windtunnel.Batch) windtunnel.Batch {
	edit(secrets.MaskName, &b.Agent, &b.Label, &b.Model, &b.Test)
	b.Broken, b.Scenario = secrets.Mask(b.Broken), maskScenario(secrets, b.Scenario)
	return b
}

// edit replaces each text with what f makes of it.
func edit(f func(string) string, texts ...*string) {
	for _, text := range texts {
		*text = f(*text)
	}
}
