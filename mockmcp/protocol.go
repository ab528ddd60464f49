package mockmcp

import (
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A protocol is the version of MCP that a client speaks. It spells definitions
// and results as that version wants them. Versions are dates, and compare as text.
type protocol string

// The version in which each feature first appears.
const (
	sinceAudio         protocol = "2025-03-26"
	sinceResourceLinks protocol = "2025-06-18"
	sinceResultType    protocol = "2026-07-28"
	sinceAnyStructure  protocol = "2026-07-28" // before it, structured content must be an object
)

// newestProtocol is the version that has every feature above.
const newestProtocol protocol = "2026-07-28"

// definition returns a tool as tools/list gives it.
func (p protocol) definition(tool windtunnel.Tool) (*mcp.Tool, error) {
	def := &mcp.Tool{Name: tool.Name, Description: tool.Description, Annotations: hintsOf(tool)}
	if tool.Wire != nil {
		// A real server's tool keeps its own hints, since those are what the agent meets in production.
		def.Annotations = nil
		if err := json.Unmarshal(tool.Wire, def); err != nil {
			return nil, fmt.Errorf("the definition of tool %q: %w", tool.Name, err)
		}
	}
	def.InputSchema = schema.Portable(tool.InputSchema)
	switch {
	case def.OutputSchema == nil:
	case gjson.GetBytes(tool.ResultSchema, "type").Str == "object":
		def.OutputSchema = schema.Portable(tool.ResultSchema)
	case tool.ResultSchema == nil || p < sinceAnyStructure: // the witness removes ResultSchema from a perturbed tool
		def.OutputSchema = nil
	}
	return def, nil
}

// hintsOf returns what MCP can say of a tool's effect class, or nil if there is nothing to say.
func hintsOf(tool windtunnel.Tool) *mcp.ToolAnnotations {
	if tool.Effect == "" && !tool.Idempotent {
		return nil
	}
	hints := &mcp.ToolAnnotations{ReadOnlyHint: tool.Effect == windtunnel.EffectRead, IdempotentHint: tool.Idempotent}
	if tool.Effect != "" {
		hints.DestructiveHint = new(tool.Effect == windtunnel.EffectDestructive)
	}
	if tool.Effect == windtunnel.EffectExternalSend {
		hints.OpenWorldHint = new(true)
	}
	return hints
}

// A callResult is the answer to tools/call. The SDK's own type keeps resultType
// private, and sets it only for tools that were registered with its server.
type callResult struct {
	mcp.ResultBase
	ResultType string            `json:"resultType,omitempty"`
	Content    []json.RawMessage `json:"content"`
	Structured json.RawMessage   `json:"structuredContent,omitempty"`
	IsError    bool              `json:"isError,omitempty"`
}

// result returns a tool's result as tools/call gives it.
func (p protocol) result(got windtunnel.ToolResult) (*callResult, error) {
	result := &callResult{IsError: got.IsError}
	if got.Wire != nil {
		if err := exactjson.Unmarshal(got.Wire, result); err != nil {
			return nil, err
		}
	} else if isObject(got.Value) {
		result.Structured = got.Value
	}
	if result.ResultType = ""; p >= sinceResultType {
		result.ResultType = "complete"
	}
	if p < sinceAnyStructure && !isObject(result.Structured) {
		result.Structured = nil
	}
	for i, block := range result.Content {
		// Content that the client's version does not have would make it refuse the whole result.
		switch kind := gjson.GetBytes(block, "type").Str; {
		case kind == "resource_link" && p < sinceResourceLinks:
			result.Content[i] = textBlock(string(block))
		case kind == "audio" && p < sinceAudio:
			result.Content[i] = textBlock("[audio]")
		}
	}
	if len(result.Content) == 0 {
		result.Content = []json.RawMessage{textBlock(exactjson.Text(got.Value))}
	}
	return result, nil
}

func textBlock(text string) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"text","text":%s}`, exactjson.String(text))
}

func isObject(value json.RawMessage) bool { return len(value) > 0 && value[0] == '{' }
