package wire

import (
	"bytes"
	"fmt"
	"strings"
)

// An Event is one server-sent event.
type Event struct {
	Name string
	Data []byte
}

// IsStream reports whether a body holds events and not one JSON value.
func IsStream(body []byte) bool {
	body = bytes.TrimLeft(body, "\ufeff \r\n")
	for _, start := range []string{"data:", "event:", "id:", "retry:", ":"} {
		if bytes.HasPrefix(body, []byte(start)) {
			return true
		}
	}
	return false
}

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
