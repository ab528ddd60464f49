package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// text returns the words in content that is a string, a list of parts, or null.
func text(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var b strings.Builder
	for _, part := range content.Array() {
		switch part.Get("type").Str {
		case "text", "input_text", "output_text":
			b.WriteString(part.Get("text").Str)
		case "refusal":
			b.WriteString(part.Get("refusal").Str)
		}
	}
	return b.String()
}

// shown is [text] for requests, where a picture or a file appears as its digest,
// so that requests with different ones do not match.
func shown(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var parts []string
	for _, part := range content.Array() {
		switch kind := part.Get("type").Str; kind {
		case "text", "input_text", "output_text", "refusal":
			parts = append(parts, part.Get("text").Str+part.Get("refusal").Str)
		case "tool_use", "tool_result", "thinking", "redacted_thinking":
		default:
			parts = append(parts, digest(part))
		}
	}
	return strings.Join(parts, "\n")
}

func digest(part gjson.Result) string {
	canonical, _ := exactjson.Canonical(encode(members(part, "cache_control", "id")))
	return fmt.Sprintf("[%s %.8x]", part.Get("type").Str, sha256.Sum256(canonical))
}

// arguments returns a call's arguments as the model wrote them. Servers send
// them in a string or bare, and send nothing for a call without any.
func arguments(v gjson.Result) json.RawMessage {
	if v.Type == gjson.String {
		return Arguments(json.RawMessage(v.Str))
	}
	return Arguments(json.RawMessage(strings.TrimPrefix(v.Raw, "null")))
}

// Arguments returns args, or {} if they are blank.
func Arguments(args json.RawMessage) json.RawMessage {
	if len(bytes.TrimSpace(args)) == 0 {
		return json.RawMessage("{}")
	}
	return args
}

// IsObject reports whether args are a JSON object that a server will take.
func IsObject(args json.RawMessage) bool {
	return bytes.HasPrefix(bytes.TrimSpace(args), []byte("{")) && json.Valid(args) && !disk.TooDeep(string(args))
}

// boxed returns args as an object, for servers that take nothing else in a
// conversation's history. The model still sees what it wrote.
func boxed(args json.RawMessage) json.RawMessage {
	if args = Arguments(args); IsObject(args) {
		return args
	}
	return encode(object{"invalid_arguments": string(args)})
}
