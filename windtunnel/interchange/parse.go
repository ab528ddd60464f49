package interchange

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/quote"
	"github.com/windtunnel/windtunnel/windtunnel/interchange/internal/jsonview"
)

// envelopeParser reads an envelope strictly, and goes on after a fault so that
// all of them are reported at once.
type envelopeParser struct {
	path   []pathStep // to the value being read; spelt out only for a fault
	faults []Problem
}

// A pathStep is a member's name or, without one, an index in a list.
type pathStep struct {
	name  string
	index int
}

func parseEnvelope(root jsonview.Object) (*Envelope, []Problem) {
	var p envelopeParser
	const versionField = "windtunnel_interchange"
	switch v := root.Member(versionField); {
	case v.Type != gjson.Number:
		p.wrong(versionField, v, "the integer 1")
	case exactjson.CanonicalNumber(json.Number(v.Raw)) != "1":
		p.fault(versionField, "version %s is not supported; this release reads version %d", quote.Line(v.Raw, 40), envelopeVersion)
		return nil, p.faults
	}
	e := &Envelope{Mapping: p.optionalText(root, "otel_genai_mapping")}
	p.within(root, "source", false, func(o jsonview.Object) { e.Source = p.source(o) })
	p.within(root, "session", true, func(o jsonview.Object) { e.Session = p.session(o) })
	p.each(root, "messages", true, func(o jsonview.Object) {
		m := Message{Role: p.name(o, "role")}
		p.each(o, "parts", true, func(o jsonview.Object) { m.Parts = append(m.Parts, p.part(o)) })
		e.Messages = append(e.Messages, m)
	})
	p.each(root, "tool_definitions", false, func(o jsonview.Object) {
		e.ToolDefinitions = append(e.ToolDefinitions, ToolDefinition{
			Name:         p.name(o, "name"),
			Description:  p.optionalText(o, "description"),
			InputSchema:  p.object(o, "input_schema", false),
			ResultSchema: p.object(o, "result_schema", false),
		})
	})
	p.each(root, "witnessed_calls", false, func(o jsonview.Object) {
		e.WitnessedCalls = append(e.WitnessedCalls, WitnessedCall{
			ToolName: p.name(o, "tool_name"),
			Args:     p.object(o, "args", true),
			Result:   p.value(o, "result"),
			IsError:  p.flag(o, "is_error"),
		})
	})
	return e, p.faults
}

func (p *envelopeParser) source(o jsonview.Object) Source {
	var s Source
	for _, m := range o {
		switch {
		case m.Name == "ref" && jsonview.IsString(m.Value):
			s.Ref = m.Value.Str
		case m.Name == "converted_from" && jsonview.IsString(m.Value):
			s.Format = m.Value.Str
		case m.Name == "conversion_notes" && m.Value.IsArray():
			for note := range m.Value.Values() {
				s.Notes = append(s.Notes, note.String())
			}
		default:
			if s.Other == nil {
				s.Other = map[string]json.RawMessage{}
			}
			s.Other[m.Name] = json.RawMessage(m.Value.Raw)
		}
	}
	return s
}

func (p *envelopeParser) session(o jsonview.Object) Session {
	s := Session{Model: p.name(o, "model"), Provider: p.optionalText(o, "provider"), StartedAt: p.optionalText(o, "started_at")}
	p.within(o, "sampler", false, func(o jsonview.Object) {
		s.Sampler = Sampler{Temperature: p.number(o, "temperature"), TopP: p.number(o, "top_p")}
	})
	return s
}

func (p *envelopeParser) part(o jsonview.Object) Part {
	kind := o.Member("type")
	switch PartType(kind.Str) {
	case TextPart:
		content := o.Member("content")
		if !jsonview.IsString(content) {
			p.wrong("content", content, "a string")
		}
		return Part{Type: TextPart, Content: content.Str}
	case CallPart:
		return Part{Type: CallPart, ID: p.name(o, "id"), Name: p.name(o, "name"), Arguments: p.object(o, "arguments", true)}
	case ResponsePart:
		return Part{Type: ResponsePart, ID: p.name(o, "id"), Response: p.value(o, "response"), IsError: p.flag(o, "is_error")}
	}
	p.wrong("type", kind, `"text", "tool_call" or "tool_call_response"`)
	return Part{}
}

// within reads the object under name.
func (p *envelopeParser) within(o jsonview.Object, name string, required bool, read func(jsonview.Object)) {
	if v := o.Member(name); p.is(v.IsObject(), name, v, required, "an object") {
		p.path = append(p.path, pathStep{name: name})
		read(jsonview.Members(v))
		p.path = p.path[:len(p.path)-1]
	}
}

// each reads the objects in the list under name.
func (p *envelopeParser) each(o jsonview.Object, name string, required bool, read func(jsonview.Object)) {
	list := o.Member(name)
	if !p.is(list.IsArray(), name, list, required, "a list") {
		return
	}
	p.path = append(p.path, pathStep{name: name}, pathStep{})
	var members jsonview.Object
	for item := range list.Values() {
		if p.is(item.IsObject(), "", item, true, "an object") {
			members = members.Of(item)
			read(members)
		}
		p.path[len(p.path)-1].index++
	}
	p.path = p.path[:len(p.path)-2]
}

func (p *envelopeParser) name(o jsonview.Object, name string) string {
	v := o.Member(name)
	p.is(v.Str != "", name, v, true, "a non-empty string")
	return v.Str
}

func (p *envelopeParser) optionalText(o jsonview.Object, name string) string {
	v := o.Member(name)
	p.is(jsonview.IsString(v), name, v, false, "a string")
	return v.Str
}

func (p *envelopeParser) number(o jsonview.Object, name string) *float64 {
	if v := o.Member(name); p.is(v.Type == gjson.Number && !math.IsInf(v.Num, 0), name, v, false, "a number") {
		return new(v.Num)
	}
	return nil
}

func (p *envelopeParser) flag(o jsonview.Object, name string) *bool {
	if v := o.Member(name); p.is(v.IsBool(), name, v, false, "true or false") {
		return new(v.Bool())
	}
	return nil
}

func (p *envelopeParser) object(o jsonview.Object, name string, required bool) json.RawMessage {
	v := o.Member(name)
	if jsonview.IsString(v) && jsonview.Unquote(v).IsObject() {
		p.fault(name, "want an object, got JSON inside a string; decode it when exporting")
	} else if p.is(v.IsObject(), name, v, required, "an object") {
		return json.RawMessage(v.Raw)
	}
	return nil
}

func (p *envelopeParser) value(o jsonview.Object, name string) json.RawMessage {
	v := o.Member(name)
	p.is(v.Exists(), name, v, true, "a JSON value")
	return json.RawMessage(v.Raw)
}

// is returns ok, after reporting a value that is not as wanted. An optional
// value may be absent or null.
func (p *envelopeParser) is(ok bool, name string, v jsonview.Value, required bool, want string) bool {
	if !ok && (required || !jsonview.IsNull(v)) {
		p.wrong(name, v, want)
	}
	return ok
}

func (p *envelopeParser) wrong(name string, v jsonview.Value, want string) {
	switch {
	case !v.Exists():
		p.fault(name, "missing; want %s", want)
	case v.IsObject():
		p.fault(name, "want %s, got an object", want)
	case v.IsArray():
		p.fault(name, "want %s, got a list", want)
	default:
		p.fault(name, "want %s, got %s", want, shown(v.Raw))
	}
}

func (p *envelopeParser) fault(name, format string, args ...any) {
	var path strings.Builder
	path.WriteString("$")
	for _, step := range p.path {
		if step.name == "" {
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		} else {
			path.WriteString("." + step.name)
		}
	}
	if name != "" {
		path.WriteString("." + name)
	}
	p.faults = append(p.faults, Problem{Path: path.String(), Message: fmt.Sprintf(format, args...)})
}
