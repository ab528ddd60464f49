package wire

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// MCPTools returns what a model is offered of a list of MCP tool definitions.
// Each schema keeps its numbers and the order of its arguments.
func MCPTools(definitions gjson.Result) []windtunnel.Tool {
	var tools []windtunnel.Tool
	for _, def := range definitions.Array() {
		tools = append(tools, windtunnel.Tool{
			Name: def.Get("name").Str, Description: def.Get("description").Str, InputSchema: json.RawMessage(def.Get("inputSchema").Raw),
		})
	}
	return tools
}

// MCPText returns what a model is shown of the content blocks of an MCP result.
func MCPText(content []byte) string {
	var parts []string
	for _, block := range gjson.ParseBytes(content).Array() {
		switch kind := block.Get("type").Str; {
		case kind == "text":
			parts = append(parts, block.Get("text").Str)
		case kind == "resource_link":
			parts = append(parts, block.Get("uri").Str)
		case kind == "resource" && block.Get("resource.text").Str != "":
			parts = append(parts, block.Get("resource.text").Str)
		default:
			parts = append(parts, "[content that is not text]")
		}
	}
	return strings.Join(parts, "\n")
}
