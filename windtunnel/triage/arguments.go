package triage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A difference is a place in a call's arguments that has another value than the
// wanted one. A side that has nothing there does not exist.
type difference struct {
	path      string // as in "lines[1].sku"
	want, got gjson.Result
}

func (d difference) String() string {
	shown := func(v gjson.Result) string { return display.Line(cmp.Or(v.Raw, "nothing"), 100) }
	return fmt.Sprintf("%s: want %s, got %s", d.name(), shown(d.want), shown(d.got))
}

func (d difference) name() string { return display.Line(cmp.Or(d.path, "the arguments"), 100) }

// differences compares arguments with the wanted ones, in the order of their
// names. Members that want does not speak of are passed over.
func differences(want, got json.RawMessage) []difference {
	if len(want) == 0 {
		return nil
	}
	// A finding has its credentials masked, so the call must too.
	return differencesAt("", gjson.ParseBytes(secret.MaskJSON(want)), gjson.ParseBytes(secret.MaskJSON(got)))
}

func differencesAt(path string, want, got gjson.Result) (all []difference) {
	switch {
	case want.IsObject() && (got.IsObject() || !got.Exists()):
		members := got.Map()
		for name, member := range want.ForEach {
			all = append(all, differencesAt(strings.TrimPrefix(path+"."+name.Str, "."), member, members[name.Str])...)
		}
		slices.SortStableFunc(all, func(a, b difference) int { return strings.Compare(a.path, b.path) })
	case want.IsArray() && (got.IsArray() || !got.Exists()):
		wants, gots := want.Array(), got.Array()
		n := max(len(wants), len(gots))
		wants, gots = append(wants, make([]gjson.Result, n-len(wants))...), append(gots, make([]gjson.Result, n-len(gots))...)
		for i := range n {
			all = append(all, differencesAt(fmt.Sprintf("%s[%d]", path, i), wants[i], gots[i])...)
		}
	case !exactjson.Equal([]byte(want.Raw), []byte(got.Raw)):
		all = []difference{{path, want, got}}
	}
	return all
}

// mostTraced is how many values of one call are traced to their origin.
const mostTraced = 30

// leaves returns the first values in a call's arguments, as the wanted side of differences.
func leaves(args json.RawMessage) []difference {
	all := differences(args, nil)
	return all[:min(len(all), mostTraced)]
}

// subject returns the id of the record that a call is about: the argument id, or
// invoice_id for a tool such as invoice_void. It is "" if there is none.
func subject(c windtunnel.Call) string {
	tool, least, id := toolname.Words(c.Tool), "", ""
	for name, value := range gjson.ParseBytes(c.Args).ForEach {
		words := toolname.Words(name.Str)
		n := len(words) - 1
		if n < 0 || words[n] != "id" || value.Type == gjson.JSON || n > 0 && !slices.Contains(tool, words[n-1]) {
			continue
		}
		if least == "" || name.Str < least { // so that the order of the members does not matter
			least, id = name.Str, value.String()
		}
	}
	return id
}

// sameTarget reports whether two calls are of one tool, and not about different records.
func sameTarget(a, b windtunnel.Call) bool {
	if a.Tool != b.Tool {
		return false
	}
	first, second := subject(a), subject(b)
	return first == second || first == "" || second == ""
}
