package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// marshal returns a line or a file of JSON, in valid UTF-8. It masks nothing.
func marshal(v any, indent bool) ([]byte, error) {
	var buf bytes.Buffer
	buf.Grow(4096)
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if indent {
		enc.SetIndent("", " ")
	}
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	data := buf.Bytes()
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
	}
	return data, nil
}

// unmarshal is several times faster than the standard library, which reports on
// many thousands of runs need.
func unmarshal(data []byte, v any) error {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > disk.MaxDepth && disk.TooDeep(string(data)) {
		return disk.ErrTooDeep
	}
	return fastjson.Unmarshal(data, v)
}

func checkVersion(field string, got, newest int) error {
	if got < 0 || got > newest {
		return fmt.Errorf("%s is version %d, and this release reads up to version %d", field, got, newest)
	}
	return nil
}

// list makes a nil slice encode as [].
func list[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

// optional makes the zero value encode as null.
func optional[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// fileLevels stands for the nesting that a file puts around a value.
const fileLevels = "[[[[[[[["

// storable keeps text that is not JSON, or is too deep for readers, as a string.
func storable(raw json.RawMessage) json.RawMessage {
	if raw != nil && (!json.Valid(raw) || disk.TooDeep(fileLevels+string(raw))) {
		return exactjson.String(string(raw))
	}
	return raw
}

// compact undoes a file's indentation of a value.
func compact(raw json.RawMessage) json.RawMessage {
	var buf bytes.Buffer
	if !bytes.ContainsAny(raw, "\r\n") || json.Compact(&buf, raw) != nil {
		return raw
	}
	return buf.Bytes()
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1e3 }

func fromMillis(ms float64) time.Duration {
	return time.Duration(math.Round(ms*1e3)) * time.Microsecond
}

// stamp returns t as it is saved: in UTC, to the microsecond.
func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// A moment is a time in a file. Python writes one without a zone, which is
// taken for UTC, and may put a space for the T.
type moment struct{ time.Time }

func (m *moment) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	text := strings.Replace(strings.Trim(string(data), `"`), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, text); err == nil {
			m.Time = t
			return nil
		}
	}
	return fmt.Errorf("the time %.60s is not in RFC 3339, as 2026-01-31T12:00:00Z is", data)
}
