package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Responses lets a request group its tools in namespaces. A call of such a tool
// has the tool's own name, and the namespace's in a member beside it.

func decodeTool(tool gjson.Result) windtunnel.Tool {
	schema := cmp.Or(tool.Get("parameters").Raw, tool.Get("input_schema").Raw)
	return windtunnel.Tool{Name: tool.Get("name").Str, Description: tool.Get("description").Str, InputSchema: json.RawMessage(schema)}
}

// addNamespaces notes the namespaces in a list of tools.
func (a *Asked) addNamespaces(tools gjson.Result) {
	for _, group := range tools.Array() {
		if group.Get("type").Str != "namespace" {
			continue
		}
		if a.Namespaces == nil {
			a.Namespaces = map[string][]windtunnel.Tool{}
		}
		for _, tool := range group.Get("tools").Array() {
			name := group.Get("name").Str
			a.Namespaces[name] = append(a.Namespaces[name], decodeTool(tool))
		}
	}
}

// Callable returns the tools that the model may call. One in a namespace is
// named as in crm.lookup, which [Format.SplitNamespaces] takes apart again.
func (a Asked) Callable() []windtunnel.Tool {
	tools := slices.DeleteFunc(slices.Clone(a.Tools), func(t windtunnel.Tool) bool { return a.Namespaces[t.Name] != nil })
	for _, namespace := range slices.Sorted(maps.Keys(a.Namespaces)) {
		for _, tool := range a.Namespaces[namespace] {
			tool.Name = namespace + "." + tool.Name
			tools = append(tools, tool)
		}
	}
	return tools
}

// SplitNamespaces returns a request or a whole response in which each call that
// is named as in [Asked.Callable] has its name and its namespace apart.
func (f *Format) SplitNamespaces(body []byte, a Asked) []byte {
	spellings := map[string][]byte{}
	for namespace, tools := range a.Namespaces {
		for _, tool := range tools {
			spellings[namespace+"."+tool.Name] = fmt.Appendf(nil, `%s,"namespace":%s`, exactjson.String(tool.Name), exactjson.String(namespace))
		}
	}
	return f.respell(body, spellings)
}
