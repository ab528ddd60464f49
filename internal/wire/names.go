package wire

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// LegalNames returns a request in which every tool has a name that providers
// take, and a map from each name that was changed to what it became.
func (f *Format) LegalNames(request []byte) (renamed []byte, renames map[string]string) {
	var names []string
	for _, name := range f.toolNames(request) {
		names = append(names, name.Str)
	}
	renames = toolname.Renames(names)
	spellings := map[string][]byte{}
	for name, legal := range renames {
		spellings[name] = exactjson.String(legal)
	}
	return f.respell(request, spellings), renames
}

// OwnNames undoes [Format.LegalNames] in a response. A stream that names a
// renamed tool comes back as a whole response, and any other body as it is.
func (f *Format) OwnNames(response []byte, renames map[string]string) []byte {
	if len(renames) == 0 {
		return response
	}
	whole, err := f.Whole(response)
	if err != nil {
		return response // whoever decodes it reports that
	}
	own := map[string][]byte{}
	for name, legal := range renames {
		own[legal] = exactjson.String(name)
	}
	if restored := f.respell(whole, own); !bytes.Equal(restored, whole) {
		return restored
	}
	return response
}

// respell replaces the tool names in a request or a whole response with the JSON given for them.
func (f *Format) respell(body []byte, spellings map[string][]byte) []byte {
	if len(spellings) == 0 {
		return body
	}
	var edits []exactjson.Edit
	for _, name := range f.toolNames(body) {
		if spelling, ok := spellings[name.Str]; ok {
			edits = append(edits, exactjson.Edit{At: name, With: spelling})
		}
	}
	return exactjson.Splice(body, edits)
}

// namesIn returns the members of one object that hold a tool's name, or its namespace's.
func namesIn(v gjson.Result) []gjson.Result {
	if role := v.Get("role").Str; role != "" && role != "tool" && role != "function" {
		return nil // the name is the speaker's
	}
	if strings.HasPrefix(v.Get("type").Str, "mcp_") {
		return nil // the provider reaches that tool by itself, under its server's name for it
	}
	return slices.DeleteFunc([]gjson.Result{v.Get("name"), v.Get("namespace")}, func(name gjson.Result) bool { return name.Str == "" })
}

// toolNames finds each place where a request or a whole response names a tool.
func (f *Format) toolNames(body []byte) []gjson.Result {
	var names []gjson.Result
	var walk func(v gjson.Result, path []string)
	walk = func(v gjson.Result, path []string) {
		switch {
		case len(path) == 0:
			names = append(names, namesIn(v)...)
		case path[0] != "#":
			walk(v.Get(path[0]), path[1:])
		case v.IsArray():
			for _, item := range v.ForEach {
				walk(item, path[1:])
			}
		}
	}
	doc := gjson.ParseBytes(body)
	for _, path := range f.named {
		walk(doc, strings.Split(path, "."))
	}
	return names
}

// Responses lets a request group its tools in namespaces. A call of such a tool
// has the tool's own name, and the namespace's in a member beside it.

// addNamespaces notes the namespaces in a list of tools.
func (a *Asked) addNamespaces(tools gjson.Result) {
	for _, group := range tools.Array() {
		if group.Get("type").Str != "namespace" {
			continue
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
