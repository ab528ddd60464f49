package interchange

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/windtunnel/windtunnel/internal/secret"
)

// Lint warns of whatever would make a test from e less than faithful, and of
// values that look like credentials. No warning stops an import.
func (e *Envelope) Lint() []Problem { return e.lint(true) }

func (e *Envelope) lint(credentials bool) []Problem {
	l := linter{credentials: credentials}
	pairs := e.pair()
	asked := false
	for i, m := range e.Messages {
		party := partyOf(m.Role)
		for j, p := range m.Parts {
			at := place{i, j}
			path := func() string { return fmt.Sprintf("$.messages[%d].parts[%d]", i, j) }
			switch p.Type {
			case TextPart:
				if strings.TrimSpace(p.Content) == "" {
					continue
				}
				asked = asked || party == "user"
				if party == "" {
					l.add(path(), "text under the role %q is left out of an import", shown(m.Role))
				}
				if kind := l.find(p.Content); kind != "" {
					l.add(path()+".content", credentialWarning, kind)
				}
			case CallPart:
				if pairs.shared[at] {
					l.add(path()+".id", "id %q is shared with an earlier call that is still open; responses go to the oldest first", shown(p.ID))
				}
				if pairs.answers[at] == nil {
					l.add(path(), "tool_call %q to %s has no response", shown(p.ID), shown(p.Name))
				}
				l.value(path, ".arguments", p.Arguments)
			case ResponsePart:
				if call, ok := pairs.byPosition[at]; ok {
					l.add(path(), "tool_call_response %q has no call with its id; paired by position with $.messages[%d].parts[%d]", shown(p.ID), call.message, call.part)
				} else if pairs.strays[at] {
					l.add(path(), "tool_call_response %q has no matching tool_call", shown(p.ID))
				}
				l.value(path, ".response", p.Response)
			}
		}
	}
	if !asked {
		l.add("$.messages", "no user message, so the scenario will have no prompt")
	}
	defined := map[string]int{}
	for i, d := range e.ToolDefinitions {
		path := fmt.Sprintf("$.tool_definitions[%d]", i)
		if first, twice := defined[d.Name]; twice {
			l.add(path+".name", "tool %q is defined twice, first at $.tool_definitions[%d]", shown(d.Name), first)
		} else {
			defined[d.Name] = i
		}
		for _, field := range [][2]string{
			{".description", l.find(d.Description)},
			{".input_schema", l.findJSON(d.InputSchema)},
			{".result_schema", l.findJSON(d.ResultSchema)},
		} {
			if field[1] != "" {
				l.add(path+field[0], credentialWarning, field[1])
			}
		}
	}
	for i, c := range e.WitnessedCalls {
		path := func() string { return fmt.Sprintf("$.witnessed_calls[%d]", i) }
		l.value(path, ".args", c.Args)
		l.value(path, ".result", c.Result)
	}
	if kind := l.find(e.Source.Ref); kind != "" {
		l.add("$.source.ref", credentialWarning, kind)
	}
	return l.warnings
}

const credentialWarning = "a value looks like a credential (%s); an import masks it"

type linter struct {
	credentials bool // false for an envelope that is already masked
	warnings    []Problem
}

func (l *linter) find(text string) string {
	if !l.credentials {
		return ""
	}
	return secret.Find(text)
}

func (l *linter) findJSON(raw []byte) string {
	if !l.credentials {
		return ""
	}
	return secret.FindJSON(raw)
}

func (l *linter) add(path, format string, args ...any) {
	l.warnings = append(l.warnings, Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

// value checks a call's arguments or its result.
func (l *linter) value(path func() string, field string, raw []byte) {
	for _, marker := range []string{"[truncated]", "[redacted]"} {
		if hasMarker(raw, marker) {
			l.add(path()+field, "contains %s, so a replay will not have the real value", marker)
		}
	}
	if kind := l.findJSON(raw); kind != "" {
		l.add(path()+field, credentialWarning, kind)
	}
}

// hasMarker reports whether raw holds marker, which starts with "[", in any case.
func hasMarker(raw []byte, marker string) bool {
	for {
		i := bytes.IndexByte(raw, '[')
		if i < 0 || len(raw)-i < len(marker) {
			return false
		}
		if strings.EqualFold(string(raw[i:i+len(marker)]), marker) {
			return true
		}
		raw = raw[i+1:]
	}
}
