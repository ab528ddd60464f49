// Package exactjson handles JSON values without passing a number through a
// float, so that 9007199254740993 stays what it is from wire to disk.
package exactjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Unmarshal is [json.Unmarshal], except that a number bound for an interface
// value becomes a [json.Number].
func Unmarshal(data []byte, v any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(v); err != nil {
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	if len(bytes.TrimSpace(data[dec.InputOffset():])) > 0 {
		return errors.New("text follows the JSON value")
	}
	return nil
}

// Marshal is [json.Marshal], except that <, > and & stay as they are.
func Marshal(v any) (json.RawMessage, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), nil
}

// String returns s as a JSON string.
func String(s string) json.RawMessage {
	raw, _ := Marshal(s) // every string has an encoding
	return raw
}

// Text returns what a reader would see of a value: the content of a JSON
// string, and the JSON itself for anything else.
func Text(raw json.RawMessage) string {
	var s string
	if len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &s) == nil {
		return s
	}
	return string(raw)
}

// Canonical returns the one spelling of a value: keys sorted, no white space,
// and each number written as [CanonicalNumber] does.
func Canonical(raw []byte) (json.RawMessage, error) {
	var v any
	if err := Unmarshal(raw, &v); err != nil {
		return nil, err
	}
	return Marshal(MapNumbers(v, func(n json.Number) any { return CanonicalNumber(n) }))
}

// Equal reports whether a and b are the same value, whatever their key order
// and the spelling of their numbers. Text that is not JSON equals only itself.
func Equal(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	ca, errA := Canonical(a)
	cb, errB := Canonical(b)
	return errA == nil && errB == nil && bytes.Equal(ca, cb)
}

// MapNumbers replaces, in place, each number in a value that [Unmarshal] made.
func MapNumbers(v any, f func(json.Number) any) any {
	switch v := v.(type) {
	case json.Number:
		return f(v)
	case []any:
		for i := range v {
			v[i] = MapNumbers(v[i], f)
		}
	case map[string]any:
		for k := range v {
			v[k] = MapNumbers(v[k], f)
		}
	}
	return v
}

// maxPadding bounds the zeros written in place of an exponent, so that
// 1e999999999 costs nothing.
const maxPadding = 40

// CanonicalNumber returns the plain decimal spelling of n: 1.0, 1 and 10e-1
// all give 1.
func CanonicalNumber(n json.Number) json.Number {
	s, negative := strings.CutPrefix(strings.ToLower(string(n)), "-")
	mantissa, exponent, hasExponent := strings.Cut(s, "e")
	shift := 0
	if hasExponent {
		e, err := strconv.ParseInt(exponent, 10, 30)
		if err != nil {
			return n
		}
		shift = int(e)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	shift += len(padded) - len(digits) - len(fraction)
	point := len(digits) + shift
	switch {
	case digits == "":
		return "0"
	case shift > maxPadding || point < -maxPadding:
		s = digits + "e" + strconv.Itoa(shift)
	case shift >= 0:
		s = digits + strings.Repeat("0", shift)
	case point > 0:
		s = digits[:point] + "." + digits[point:]
	default:
		s = "0." + strings.Repeat("0", -point) + digits
	}
	if negative {
		s = "-" + s
	}
	return json.Number(s)
}

// AppendCompact appends valid JSON to dst without the white space between its
// tokens. Unlike [json.Compact] it checks nothing, and so is several times faster.
func AppendCompact(dst, raw []byte) []byte {
	kept := 0
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '"':
			i = stringEnd(raw, i, bytes.IndexByte) - 1
		case c <= ' ':
			dst, kept = append(dst, raw[kept:i]...), i+1
		}
	}
	return append(dst, raw[kept:]...)
}

// StringEnd returns the index after the JSON string that opens at text[i], or
// the length of text if it never closes.
func StringEnd(text string, i int) int { return stringEnd(text, i, strings.IndexByte) }

func stringEnd[T string | []byte](text T, i int, index func(T, byte) int) int {
	for i++; ; {
		n := index(text[i:], '"')
		if n < 0 {
			return len(text)
		}
		i += n + 1
		escaped := false
		for j := i - 2; text[j] == '\\'; j-- { // the opening quote stops it
			escaped = !escaped
		}
		if !escaped {
			return i
		}
	}
}

// Indent returns valid JSON over several lines, all but the first after prefix.
func Indent(raw []byte, prefix string) []byte {
	var buf bytes.Buffer
	if json.Indent(&buf, raw, prefix, "  ") != nil {
		return raw
	}
	return buf.Bytes()
}

// An Edit replaces one value of a JSON document.
type Edit struct {
	At   gjson.Result // the value, as found by walking down from the document's root
	With []byte
}

// Splice returns doc with the edits made, and every other byte as it was. The
// edits must not overlap.
func Splice(doc []byte, edits []Edit) []byte {
	if len(edits) == 0 {
		return doc
	}
	slices.SortFunc(edits, func(a, b Edit) int { return a.At.Index - b.At.Index })
	var out []byte
	copied := 0
	for _, e := range edits {
		out = append(append(out, doc[copied:e.At.Index]...), e.With...)
		copied = e.At.Index + len(e.At.Raw)
	}
	return append(out, doc[copied:]...)
}
