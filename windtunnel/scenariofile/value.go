package scenariofile

import (
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
)

type (
	// A value is any JSON value, written as YAML.
	value struct{ deferred }
	// An object is a value with keys, such as a call's arguments.
	object struct{ deferred }
)

// jsonNumber matches a number as JSON spells it. YAML's other spellings, such as 00417 and 1_000, stay text.
var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// A reading says which placeholders, where they are a whole value, can give a number or a flag.
type reading int

const (
	allText  reading = iota // none
	asDrawn                 // those of amounts, and of a list's numbers and flags
	allTyped                // any whose value spells one
)

// json returns a node as JSON, or nil for none. A case's values are text in it, and generated ones keep their types.
func (r *reader) json(n *yaml.Node) json.RawMessage {
	if n == nil {
		return nil
	}
	return r.appendJSON(nil, n, asDrawn)
}

// object returns an object as JSON, or nil if it is absent or no object. Key is what it stands under.
func (r *reader) object(key string, o object) json.RawMessage {
	if o.node != nil && o.node.Kind != yaml.MappingNode {
		r.fault(o.node.Line, "%s takes names with their values, as in {id: INV-7}", key)
		return nil
	}
	return r.json(o.node)
}

func (r *reader) appendJSON(out []byte, n *yaml.Node, how reading) []byte {
	if n.Kind == yaml.ScalarNode {
		return append(out, r.scalarJSON(n, how)...)
	}
	brackets := "[]"
	if n.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, inner := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			out = r.appendJSON(append(out, ':'), inner, how)
			continue
		}
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == yaml.SequenceNode {
			out = r.appendJSON(out, inner, how)
		} else if out = append(out, exactjson.String(r.keyText(inner))...); isAbsent(n.Content[i+1]) {
			r.fault(inner.Line, "%s has no value; write null if that is meant, and put text that has a comma in quotes", display.Quote(inner.Value, 80))
		}
	}
	return append(out, brackets[1])
}

func (r *reader) scalarJSON(n *yaml.Node, how reading) json.RawMessage {
	text, ok := r.fill(n, "")
	tagged := n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str"
	drawn, _ := r.wholeDrawn(n)
	typed := how == allTyped || how == asDrawn && drawn.typed
	free := isPlain(n) && text == n.Value || typed && isOneCell(n)
	switch {
	case isPlain(n) && n.Tag == "!!null":
		return json.RawMessage("null")
	case isFlag(text) && (free || tagged && n.Tag == "!!bool"):
		return json.RawMessage(strings.ToLower(text))
	case jsonNumber.MatchString(text) && (free || tagged && n.Tag != "!!bool"):
		if tagged {
			r.checkNumber(n, text)
		}
		return json.RawMessage(text)
	case tagged && ok && n.Tag == "!!bool":
		r.fault(n.Line, "!!bool takes true or false, and not %s", display.Quote(text, 80))
	case tagged && ok:
		r.fault(n.Line, "%s takes a number, written as 1840 or 0.95 is, and not %s", n.Tag, display.Quote(text, 80))
	}
	return exactjson.String(text)
}

// An argument is a member of a call's arguments in its two readings, which differ if it has a cell that spells a number or a flag.
type argument struct {
	name          string
	line          int
	asText, typed json.RawMessage
	node          *yaml.Node
}

func (r *reader) arguments(key string, o object) (args []argument) {
	if r.object(key, o) == nil {
		return nil
	}
	for name, v := range members(o.node) {
		args = append(args, argument{r.keyText(name), name.Line, r.appendJSON(nil, v, allText), r.appendJSON(nil, v, allTyped), v})
	}
	return args
}

func setMember(o *jsonview.Object, name string, raw json.RawMessage) {
	*o = append(*o, jsonview.Member{Name: name, Value: jsonview.Parse(string(raw))})
}
