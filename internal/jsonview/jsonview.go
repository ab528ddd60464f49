// Package jsonview looks into JSON text without decoding or copying it.
package jsonview

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// Value is a piece of JSON text. The zero value is absent.
type Value = gjson.Result

// A Member is a name and its value.
type Member struct {
	Name  string
	Value Value
}

// An Object is the members of a JSON object, found in one pass over its text.
// Names are literal: a dot in one is not a path.
type Object []Member

// Members returns the members of v, or nil if it is not an object.
func Members(v Value) Object { return Object(nil).Of(v) }

// Of is Members, but reuses o's memory.
func (o Object) Of(v Value) Object {
	o = o[:0]
	if !v.IsObject() {
		return o
	}
	if o == nil {
		o = make(Object, 0, 4)
	}
	named := false
	for child := range children(v.Raw) {
		if named = !named; named {
			o = append(o, Member{Name: child.Str})
		} else {
			o[len(o)-1].Value = child
		}
	}
	return o
}

// Member returns the value under name, null included. Of a repeated name the
// last counts, as it does in encoding/json.
func (o Object) Member(name string) Value {
	for i := len(o) - 1; i >= 0; i-- {
		if o[i].Name == name {
			return o[i].Value
		}
	}
	return Value{}
}

// Get returns the value of the first of names that is present and not null.
func (o Object) Get(names ...string) Value {
	for _, name := range names {
		if v := o.Member(name); v.Type != gjson.Null {
			return v
		}
	}
	return Value{}
}

// Has reports whether any of names is present and not null.
func (o Object) Has(names ...string) bool { return o.Get(names...).Exists() }

// Text returns the first of names that is a number or a string with content.
func (o Object) Text(names ...string) string {
	for _, name := range names {
		switch v := o.Member(name); {
		case v.Str != "":
			return v.Str
		case v.Type == gjson.Number:
			return v.Raw
		}
	}
	return ""
}

// Object returns the members of what Get finds, which may be JSON in a string.
func (o Object) Object(names ...string) Object { return Members(Unquote(o.Get(names...))) }

// Items returns the elements of v, or nil if it is not a list.
func Items(v Value) []Value {
	if !v.IsArray() {
		return nil
	}
	return v.Array()
}

// IsString reports whether v is a string.
func IsString(v Value) bool { return v.Type == gjson.String }

// IsNull reports whether v is null or absent.
func IsNull(v Value) bool { return v.Type == gjson.Null }

// Unquote returns the object or list that the string v spells, however often
// it was encoded. Any other value comes back as it is.
func Unquote(v Value) Value {
	for inner := v; IsString(inner); {
		text := strings.TrimSpace(inner.Str)
		if text == "" || strings.IndexByte(`{["`, text[0]) < 0 || !Valid(text) {
			break
		}
		if inner = gjson.Parse(text); inner.Type == gjson.JSON {
			return inner
		}
	}
	return v
}

// Valid reports whether text is JSON within the limit on nesting.
func Valid(text string) bool { return !disk.TooDeep(text) && gjson.Valid(text) }

// Parse returns the value of text that is known to be JSON.
func Parse(text string) Value { return gjson.Parse(text) }

// String returns s as a value.
func String(s string) Value {
	return Value{Type: gjson.String, Str: s, Raw: string(exactjson.String(s))}
}

// JSON returns o as JSON text.
func (o Object) JSON() string {
	members := make([]string, len(o))
	for i, m := range o {
		members[i] = String(m.Name).Raw + ":" + m.Value.Raw
	}
	return "{" + strings.Join(members, ",") + "}"
}

// List returns items as the text of a JSON list.
func List(items []Value) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Raw
	}
	return "[" + strings.Join(texts, ",") + "]"
}
