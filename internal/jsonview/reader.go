package jsonview

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// A Reader reads a format strictly, and goes on after a fault so that all of
// them are reported at once.
type Reader struct {
	Faults []Fault
	path   []pathStep     // to the value being read; spelt out only for a fault
	spare  map[int]Object // by the length of path, memory for the next list there
}

// A Fault is something wrong, and its JSON path.
type Fault struct{ Path, Message string }

// A pathStep is a member's name or, without one, an index in a list.
type pathStep struct {
	name  string
	index int
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// PathStep spells a member's name as a step of a JSON path.
func PathStep(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + display.Quote(name, 80) + "]"
}

// Shown makes text from a file fit for a message.
func Shown(text string) string { return display.Line(secret.Scrub(text), 80) }

// Version checks that the named field is 1. It returns false for another
// number, since nothing can then be said of the rest.
func (p *Reader) Version(o Object, name string) bool {
	switch v := o.Member(name); {
	case v.Type != gjson.Number:
		p.Wrong(name, v, "the integer 1")
	case exactjson.CanonicalNumber(json.Number(v.Raw)) != "1":
		p.Fault(name, "version %s is not supported; this release reads version 1", display.Line(v.Raw, 40))
		return false
	}
	return true
}

// Within reads the object under name.
func (p *Reader) Within(o Object, name string, required bool, read func(Object)) {
	if v := o.Member(name); p.Is(v.IsObject(), name, v, required, "an object") {
		p.path = append(p.path, pathStep{name: name})
		read(Members(v))
		p.path = p.path[:len(p.path)-1]
	}
}

// Each reads the objects in the list under name.
func (p *Reader) Each(o Object, name string, required bool, read func(Object)) {
	list := o.Member(name)
	if !p.Is(list.IsArray(), name, list, required, "a list") {
		return
	}
	p.path = append(p.path, pathStep{name: name}, pathStep{})
	level := len(p.path)
	members := p.spare[level]
	for item := range children(list.Raw) {
		if p.Is(item.IsObject(), "", item, true, "an object") {
			members = members.Of(item)
			read(members)
		}
		p.path[len(p.path)-1].index++
	}
	if p.spare == nil {
		p.spare = map[int]Object{}
	}
	p.spare[level], p.path = members, p.path[:len(p.path)-2]
}

// Name returns a string that must have content.
func (p *Reader) Name(o Object, name string) string {
	v := o.Member(name)
	p.Is(v.Str != "", name, v, true, "a non-empty string")
	return v.Str
}

// OptionalText returns a string that may be absent.
func (p *Reader) OptionalText(o Object, name string) string {
	v := o.Member(name)
	p.Is(IsString(v), name, v, false, "a string")
	return v.Str
}

// Number returns a number, or nil if it is absent.
func (p *Reader) Number(o Object, name string) *float64 {
	if v := o.Member(name); p.Is(v.Type == gjson.Number && !math.IsInf(v.Num, 0), name, v, false, "a number") {
		return new(v.Num)
	}
	return nil
}

// Flag returns a boolean, or nil if it is absent.
func (p *Reader) Flag(o Object, name string) *bool {
	if v := o.Member(name); p.Is(v.IsBool(), name, v, false, "true or false") {
		return new(v.Bool())
	}
	return nil
}

// Object returns an object as it is spelt.
func (p *Reader) Object(o Object, name string, required bool) json.RawMessage {
	v := o.Member(name)
	if IsString(v) && Unquote(v).IsObject() {
		p.Fault(name, "want an object, got JSON inside a string; decode it when exporting")
	} else if p.Is(v.IsObject(), name, v, required, "an object") {
		return Raw(v)
	}
	return nil
}

// Value returns any value, which must be present.
func (p *Reader) Value(o Object, name string) json.RawMessage {
	v := o.Member(name)
	p.Is(v.Exists(), name, v, true, "a JSON value")
	return Raw(v)
}

// Is returns ok, after reporting a value that is not as wanted. An optional
// value may be absent or null.
func (p *Reader) Is(ok bool, name string, v Value, required bool, want string) bool {
	if !ok && (required || !IsNull(v)) {
		p.Wrong(name, v, want)
	}
	return ok
}

// Wrong reports that v is not what was wanted.
func (p *Reader) Wrong(name string, v Value, want string) {
	switch {
	case !v.Exists():
		p.Fault(name, "missing; want %s", want)
	case v.IsObject():
		p.Fault(name, "want %s, got an object", want)
	case v.IsArray():
		p.Fault(name, "want %s, got a list", want)
	default:
		p.Fault(name, "want %s, got %s", want, Shown(v.Raw))
	}
}

// Fault reports the member of that name, or without one the value being read.
func (p *Reader) Fault(name, format string, args ...any) {
	var path strings.Builder
	path.WriteString("$")
	for _, step := range p.path {
		if step.name == "" {
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		} else {
			path.WriteString(PathStep(step.name))
		}
	}
	if name != "" {
		path.WriteString(PathStep(name))
	}
	p.Faults = append(p.Faults, Fault{Path: path.String(), Message: fmt.Sprintf(format, args...)})
}
