// Package container finds the spans in a file, however they are stored: as
// OTLP, a Tempo or Jaeger export, a flat list, Langfuse's observations,
// LangSmith's runs or a log of requests. It knows nothing of how messages are
// spelt. What a container keeps in fields of its own, it hands on under
// OpenInference's attribute names.
package container

import (
	"strconv"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/jsonview"
)

// The attributes that containers with fields of their own fill.
const (
	KindKey       = "openinference.span.kind"
	InputKey      = "input.value"
	OutputKey     = "output.value"
	SessionKey    = "session.id"
	ModelKey      = "llm.model_name"
	ProviderKey   = "llm.provider"
	ParametersKey = "llm.invocation_parameters"
	ToolsKey      = "gen_ai.tool.definitions"
	CallIDKey     = "tool_call.id"
)

// A Span is one timed operation.
type Span struct {
	Trace, ID, Parent, Name string
	Start, End              int64 // Unix nanoseconds; 0 if unknown
	Attributes              Attributes
	Events                  []Event
	Failed                  bool
	Error                   string // what a failed span says of its failure
	// Verbatim says that values are the JSON that was sent, not strings made of it.
	Verbatim bool
}

// An Event is a named set of attributes within a span.
type Event struct {
	Name       string
	Attributes Attributes
}

// An Attribute keeps its value as JSON text until it is asked for: most never are.
type Attribute struct{ Key, JSON string }

// Attributes are in the order of the file. Of a repeated key the first counts.
type Attributes []Attribute

// Raw returns the JSON of the first of keys that is set.
func (a Attributes) Raw(keys ...string) string {
	for _, key := range keys {
		for i := range a {
			if a[i].Key == key {
				return a[i].JSON
			}
		}
	}
	return ""
}

// Get returns the value of the first of keys that is set.
func (a Attributes) Get(keys ...string) jsonview.Value { return jsonview.Parse(a.Raw(keys...)) }

// Has reports whether any of keys is set.
func (a Attributes) Has(keys ...string) bool { return a.Raw(keys...) != "" }

// Text returns the first of keys that has some text.
func (a Attributes) Text(keys ...string) string {
	for _, key := range keys {
		if text := a.Get(key).String(); text != "" {
			return text
		}
	}
	return ""
}

// Object returns the attributes as the members of an object.
func (a Attributes) Object() jsonview.Object {
	o := make(jsonview.Object, len(a))
	for i, attr := range a {
		o[i] = jsonview.Member{Name: attr.Key, Value: jsonview.Parse(attr.JSON)}
	}
	return o
}

func (a *Attributes) add(key, json string) {
	if json != "" && json != "null" {
		*a = append(*a, Attribute{key, json})
	}
}

// nanos reads a time: text, [seconds, nanoseconds], or a count since 1970 whose
// size tells its unit.
func (f *File) nanos(v jsonview.Value) int64 {
	if pair := jsonview.Items(v); len(pair) == 2 {
		return pair[0].Int()*1e9 + pair[1].Int()
	}
	text := v.Raw
	if jsonview.IsString(v) {
		text = v.Str
	}
	if count, err := strconv.ParseFloat(text, 64); err == nil {
		unit := int64(1)
		for _, below := range []float64{1e17, 1e14, 1e11} {
			if count < below {
				unit *= 1000
			}
		}
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n * unit
		}
		return int64(count * float64(unit))
	}
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05 MST"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t.UnixNano()
		}
	}
	if text != "" && !f.untimed {
		f.untimed = true
		f.Notes.Add("could not read times such as %s, so those spans are taken in the order of the file", text)
	}
	return 0
}
