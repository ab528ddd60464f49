package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// An Event is one server-sent event.
type Event struct {
	Name string
	Data []byte
}

// streamStart matches the first field of a stream, or a comment.
var streamStart = regexp.MustCompile(`^[\x{FEFF} \r\n]*(data|event|id|retry)?:`)

// IsStream reports whether a body holds events and not one JSON value.
func IsStream(body []byte) bool { return streamStart.Match(body) }

// ParseEvents splits a stream into the events that have data.
func ParseEvents(stream []byte) []Event {
	var events []Event
	var name string
	var data []string
	for line := range strings.Lines(strings.TrimPrefix(string(stream), "\ufeff") + "\n\n") {
		line = strings.TrimRight(line, "\r\n")
		field, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case field == "event":
			name = value
		case field == "data" && value != "":
			data = append(data, value)
		case line == "":
			if len(data) > 0 {
				events = append(events, Event{name, []byte(strings.Join(data, "\n"))})
			}
			name, data = "", nil
		}
	}
	return events
}

// FormatEvents returns events as a stream.
func FormatEvents(events []Event) []byte {
	var b bytes.Buffer
	for _, e := range events {
		if e.Name != "" {
			fmt.Fprintf(&b, "event: %s\n", e.Name)
		}
		fmt.Fprintf(&b, "data: %s\n\n", bytes.ReplaceAll(e.Data, []byte("\n"), []byte("\ndata: ")))
	}
	return b.Bytes()
}

// Stream returns the events that carry a whole response.
func (f *Format) Stream(body []byte) []Event { return f.stream(gjson.ParseBytes(body)) }

// Whole returns the response that a stream carries, and any other body as it is.
func (f *Format) Whole(body []byte) ([]byte, error) {
	if !IsStream(body) {
		return body, nil
	}
	events := ParseEvents(body)
	for _, e := range events {
		if string(e.Data) == chatDone {
			continue
		}
		doc, err := parse(e.Data)
		if err != nil {
			return nil, fmt.Errorf("%w: in an event, %w", ErrBrokenOff, err)
		}
		if err := reportedError(doc); err != nil {
			return nil, err
		}
	}
	whole, err := f.assemble(events)
	if err != nil {
		return nil, err
	}
	return exactjson.Marshal(whole)
}

// pieces cuts text as a model streams it, so that clients have to join it.
func pieces(text string) []string {
	runes := []rune(text)
	var all []string
	for piece := range slices.Chunk(runes, max(8, len(runes)/64)) {
		all = append(all, string(piece))
	}
	return all
}

// typedEvent returns an event that names its type twice, as Responses and Messages do.
func typedEvent(kind string, data object) Event {
	data["type"] = kind
	return Event{kind, encode(data)}
}

// A partialObject is a JSON object whose members arrive in pieces.
type partialObject map[string]any

// add joins a string or a list to the member's earlier pieces, and an object
// member by member. Any other value replaces them.
func (g partialObject) add(key string, piece gjson.Result) {
	switch {
	case piece.Type == gjson.Null:
	case piece.Type == gjson.String:
		text, ok := g[key].(*partialText)
		if !ok {
			text = &partialText{}
			g[key] = text
		}
		text.WriteString(piece.Str)
	case piece.IsArray():
		list, ok := g[key].([]json.RawMessage)
		if !ok {
			list = []json.RawMessage{}
		}
		for _, item := range piece.Array() {
			list = append(list, raw(item))
		}
		g[key] = list
	case piece.IsObject():
		inner, ok := g[key].(partialObject)
		if !ok {
			inner = partialObject{}
			g[key] = inner
		}
		for name, value := range piece.ForEach {
			inner.add(name.Str, value)
		}
	default:
		g[key] = raw(piece)
	}
}

// A partialText is a string that arrives in pieces, and is marshalled as one.
type partialText struct{ strings.Builder }

func (t *partialText) MarshalText() ([]byte, error) { return []byte(t.String()), nil }
