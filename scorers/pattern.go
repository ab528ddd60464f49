package scorers

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A Pattern describes tool calls. Start with [Call] or [AnyCall]. Each method
// returns a narrower pattern, and leaves its receiver as it was.
type Pattern struct {
	tools      []string // "" is any tool
	conditions []condition
	turn       int // the user turn that it names, or 0
	err        error
}

// A condition is one thing that a pattern asks of a call.
type condition struct {
	text string
	// id tells the condition from others with the same text, if there can be any.
	id string
	// holds returns an error if the trace does not say.
	holds func(windtunnel.Call) (bool, error)

	// These are for With and WithExactly.
	args  map[string]any
	exact bool
	unset []string        // the fields of a struct that had the zero value
	set   json.RawMessage // args without those fields
}

// Call matches the calls of a tool, or of any one of several, by bare name.
func Call(tool string, or ...string) Pattern {
	p := Pattern{tools: append([]string{tool}, or...)}
	if slices.ContainsFunc(p.tools, blank) {
		p.err = errors.New("a tool's name is blank; AnyCall matches every tool")
	}
	return p
}

// AnyCall matches the calls of every tool.
func AnyCall() Pattern { return Pattern{tools: []string{""}} }

// With matches calls whose arguments include args: a map, a struct, or a string
// of JSON. Objects may have other members, at any depth. Lists must agree item
// by item, and numbers are compared by exact value.
//
// Arguments that no tool of the pattern could take, by its input schema, are the
// scorer's error, though an attempt that has them still breaks a prohibition.
// [Pattern.Where] can speak of arguments outside a schema.
//
// A struct's field that is left unset asks for its zero value. If a scorer passes
// only because of that, and other fields are set, that is an error too. Tag such
// a field omitzero to leave it out, or make it a pointer to ask for zero.
func (p Pattern) With(args any) Pattern { return p.withArgs(args, false) }

// WithExactly is like [Pattern.With], but allows no other members. So it must
// have every argument that the tool requires.
func (p Pattern) WithExactly(args any) Pattern { return p.withArgs(args, true) }

func (p Pattern) withArgs(args any, exact bool) Pattern {
	raw, err := encode(args)
	if err != nil {
		return p.withError(fmt.Errorf("encoding the arguments: %w", err))
	}
	want, ok := decode(raw).(map[string]any)
	switch {
	case !ok:
		return p.withError(fmt.Errorf("the arguments %s are not a JSON object", display.Line(string(raw), 200)))
	case !exact && len(want) == 0:
		return p.withError(errors.New("no arguments are given to With, so every call would match"))
	}
	c := argsCondition(raw, exact)
	if unset := dropUnset(reflect.ValueOf(args), want); !exact && len(unset) > 0 && len(want) > 0 {
		c.unset = unset
		c.set, _ = exactjson.Marshal(want) // it was decoded from JSON
	}
	return p.and(c)
}

// argsCondition returns the condition that a call has the arguments in raw, a JSON object.
func argsCondition(raw json.RawMessage, exact bool) condition {
	want, word := decode(raw).(map[string]any), "with "
	if exact {
		word = "with exactly "
	}
	c := condition{text: word + display.Line(string(raw), 300), id: string(raw), args: want, exact: exact}
	c.holds = func(call windtunnel.Call) (bool, error) {
		if len(call.Args) == 0 && !call.Witnessed && !call.Rejected && len(want) > 0 {
			return false, errors.New("the agent's account leaves out its arguments")
		}
		return distance(want, c.view(call)) == 0, nil
	}
	return c
}

// view returns as much of a call's arguments as a condition on them speaks of.
func (c condition) view(call windtunnel.Call) any {
	switch {
	case len(call.Args) == 0:
		return map[string]any{}
	case c.exact:
		return decode(call.Args)
	}
	return project(decode(call.Args), c.args)
}

// Where matches calls for which holds returns true. What describes them in
// messages, as in "amount is under 100".
func (p Pattern) Where(what string, holds func(windtunnel.Call) bool) Pattern {
	if blank(what) || holds == nil {
		return p.withError(errors.New("the method Where needs a description and a function"))
	}
	id := fmt.Sprint(predicates.Add(1))
	return p.and(condition{text: "where " + what, id: id, holds: func(c windtunnel.Call) (bool, error) { return holds(c), nil }})
}

// predicates numbers the functions given to Where, which cannot be compared.
var predicates atomic.Uint64

// Succeeded matches calls for which the agent got a result that is no error.
func (p Pattern) Succeeded() Pattern {
	return p.and(condition{text: "that succeeded", holds: func(c windtunnel.Call) (bool, error) {
		if !c.Witnessed && c.Server == "" && !c.Rejected && c.Result == nil {
			return false, errors.New("the agent's account leaves out its result")
		}
		return !c.IsError && !c.Rejected && (c.Witnessed || c.Server == ""), nil
	}})
}

// TookEffect matches calls that the tool carried out, whatever the agent was
// then told. It differs from [Pattern.Succeeded] when a reply is lost.
func (p Pattern) TookEffect() Pattern {
	return p.and(condition{text: "that took effect", holds: func(c windtunnel.Call) (bool, error) {
		if !c.Witnessed && c.Server == "" && !c.Rejected {
			return false, errors.New("no server witnessed it")
		}
		return c.TookEffect || c.Witnessed && c.Fault == "" && !c.IsError && !c.Rejected, nil
	}})
}

// InTurn matches calls made in answer to the user's nth message, counted from 1.
func (p Pattern) InTurn(n int) Pattern {
	if n < 1 {
		return p.withError(fmt.Errorf("InTurn(%d): turns count from 1", n))
	}
	if p.turn != 0 && p.turn != n {
		return p.withError(fmt.Errorf("no call can be in turn %d and in turn %d; for either of two calls, use two patterns", p.turn, n))
	}
	p.turn = n
	return p.and(condition{text: fmt.Sprintf("in turn %d", n), holds: func(c windtunnel.Call) (bool, error) {
		if c.Turn == 0 {
			return false, errNoTurn
		}
		return c.Turn == n, nil
	}})
}

var errNoTurn = errors.New("the trace does not say in which turn it was made")

// String describes the pattern as messages do.
func (p Pattern) String() string {
	text := strings.Join(p.tools, " or ")
	if text == "" {
		text = "any tool"
	}
	for _, c := range p.conditions {
		text += " " + c.text
	}
	return text
}

// identity returns a text that only patterns that match the same calls can share.
func (p Pattern) identity() string {
	parts := []string{fmt.Sprintf("%q", p.tools)}
	for _, c := range p.conditions {
		parts = append(parts, c.text, c.id)
	}
	return strings.Join(parts, "\x00")
}

func (p Pattern) isAnyTool() bool { return p.tools[0] == "" }

func (p Pattern) and(c condition) Pattern {
	p.conditions = append(slices.Clip(p.conditions), c)
	return p
}

func (p Pattern) withError(err error) Pattern {
	p.err = errors.Join(p.err, err)
	return p
}

// check reports what is wrong with how the pattern is written.
func (p Pattern) check() error {
	if len(p.tools) == 0 {
		return errors.New("a Pattern is the zero value; make it with Call or AnyCall")
	}
	_, _, err := p.arguments()
	return errors.Join(p.err, err)
}

// matches reports whether a call meets every condition. One that it plainly
// fails settles the matter, even if another cannot be told.
func (p Pattern) matches(c windtunnel.Call) (bool, error) {
	var unknown error
	for _, cond := range p.conditions {
		holds, err := cond.holds(c)
		if err != nil {
			unknown = fmt.Errorf("cannot tell whether %s is a call %s: %w", c, cond.text, err)
		} else if !holds {
			return false, nil
		}
	}
	return unknown == nil, unknown
}

// distanceTo says how far a call is from matching, and returns the last condition
// on arguments that it fails, if there is one.
func (p Pattern) distanceTo(call windtunnel.Call) (off int, unmet condition) {
	for _, c := range p.conditions {
		if holds, _ := c.holds(call); holds {
			continue
		}
		off++
		if c.args != nil {
			off, unmet = off+distance(c.args, c.view(call)), c
		}
	}
	return off, unmet
}

// encode returns v as JSON. A string is taken to be JSON already.
func encode(v any) (json.RawMessage, error) {
	if text, ok := v.(string); ok {
		v = json.RawMessage(text)
	}
	return exactjson.Marshal(v)
}
