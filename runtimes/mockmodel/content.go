package mockmodel

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/schema"
	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A content is all of a request that can change the model's response. It has no
// ids or headers, and does not say whether to stream.
type content struct {
	Route    string           `json:"route"`
	Model    string           `json:"model,omitempty"`
	Messages []contentMessage `json:"messages"`
	Tools    []contentTool    `json:"tools"`
	Settings map[string]any   `json:"settings,omitempty"`
}

type contentMessage struct {
	Role    string        `json:"role"`
	Content string        `json:"content"`
	Calls   []contentCall `json:"calls,omitempty"`
	// Answers is the place of a result's call among the conversation's calls, from 1.
	Answers int  `json:"answers,omitempty"`
	IsError bool `json:"is_error,omitempty"`
}

type contentCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type contentTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
	Tools       []contentTool   `json:"tools,omitempty"` // of a namespace
}

// bookkeeping are the members of a request that the model never sees.
var bookkeeping = []string{
	"stream_options", "user", "metadata", "client_metadata", "safety_identifier", "store", "service_tier",
	"prompt_cache_key", "prompt_cache_retention", "cache_control",
}

func contentOf(r *request) (content, error) {
	c := content{Route: r.route(), Model: r.Model, Messages: []contentMessage{}, Tools: []contentTool{}, Settings: maps.Clone(r.Settings)}
	maps.DeleteFunc(c.Settings, func(name string, _ any) bool { return slices.Contains(bookkeeping, name) })
	if r.format == nil && wire.IsObject(r.body) {
		c.Settings = map[string]any{"body": json.RawMessage(r.body)}
	} else if r.format == nil && len(r.body) > 0 {
		c.Settings = map[string]any{"body": fmt.Sprintf("sha256:%x", sha256.Sum256(r.body))}
	}
	places, calls := map[string]int{}, 0
	for _, m := range r.Messages {
		message := contentMessage{Role: m.Role, Content: m.Content, IsError: m.IsError}
		for _, call := range m.ToolCalls {
			calls++
			places[call.ID] = calls
			message.Calls = append(message.Calls, contentCall{call.Name, string(call.Args)})
		}
		if m.Role == "tool" {
			message.Answers = places[m.ToolCallID]
		}
		c.Messages = append(c.Messages, message)
	}
	for _, tool := range r.Tools {
		own := contentToolOf(tool)
		for _, member := range r.Namespaces[tool.Name] {
			own.Tools = append(own.Tools, contentToolOf(member))
		}
		c.Tools = append(c.Tools, own)
	}
	slices.SortStableFunc(c.Tools, func(a, b contentTool) int { return cmp.Compare(a.Name, b.Name) })
	data, err := exactjson.Marshal(c)
	if err != nil {
		return content{}, err
	}
	var steady content
	return steady, exactjson.Unmarshal(r.turn.hideSession(data), &steady)
}

func contentToolOf(tool windtunnel.Tool) contentTool {
	return contentTool{Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema}
}

// withEmptyNamespaces returns c as recordings have it that do not list a namespace's tools.
func (c content) withEmptyNamespaces() content {
	c.Tools = slices.Clone(c.Tools)
	for i := range c.Tools {
		c.Tools[i].Tools = nil
	}
	return c
}

// sessionMark stands in a recording where the conversation's id was.
const sessionMark = "[session id]"

func (t *turn) hideSession(data []byte) []byte {
	if t.Session == "" {
		return data
	}
	return bytes.ReplaceAll(data, []byte(t.Session), []byte(sessionMark))
}

func (t *turn) showSession(data []byte) []byte {
	return bytes.ReplaceAll(data, []byte(sessionMark), []byte(cmp.Or(t.Session, sessionMark)))
}

// These are new in every run.
var (
	loopbackPort = regexp.MustCompile(`(127\.0\.0\.1|localhost|\[::1\]):\d+`)
	workFolder   = regexp.MustCompile(`([A-Z]:)?[/\\][\w./\\~-]*` + disk.AgentFolderName.String()) // of runtimes.Command
)

// lines writes a content, except its model, as lines of text. Equal contents
// have equal lines, and unequal ones differ only where they must. The known
// credentials are masked wherever they stand, as older recordings have them.
func (c content) lines(ignore []*regexp.Regexp) []string {
	secrets := secret.Known()
	steady := func(text string) string {
		text = secrets.Mask(text)
		for _, pattern := range ignore {
			text = pattern.ReplaceAllLiteralString(text, "[ignored]")
		}
		text = workFolder.ReplaceAllLiteralString(loopbackPort.ReplaceAllString(text, "$1:[port]"), "[work folder]")
		if json.Valid([]byte(text)) && (text[0] == '{' || text[0] == '[') {
			if canonical, err := exactjson.Canonical([]byte(text)); err == nil {
				return string(canonical)
			}
		}
		return text
	}
	lines := []string{"route: " + secrets.Mask(c.Route)}
	for _, name := range slices.Sorted(maps.Keys(c.Settings)) {
		value, _ := exactjson.Marshal(c.Settings[name]) // it was read from JSON
		value, _ = exactjson.Canonical(value)
		lines = append(lines, fmt.Sprintf("setting %s: %s", name, steady(string(value))))
	}
	// A recording may have a tool's name and schema as they were written, and a request as they are sent.
	legal := c.legalNames(secrets)
	var addTools func(namespace string, tools []contentTool)
	addTools = func(namespace string, tools []contentTool) {
		byName := func(a, b contentTool) int { return cmp.Compare(legal(a.Name), legal(b.Name)) }
		for _, tool := range slices.SortedStableFunc(slices.Values(tools), byName) {
			name := namespace + legal(tool.Name)
			lines = append(lines,
				fmt.Sprintf("tool %s: %s", name, steady(tool.Description)),
				fmt.Sprintf("schema of %s: %s", name, steady(string(schema.Portable(tool.InputSchema)))))
			addTools(name+".", tool.Tools)
		}
	}
	addTools("", c.Tools)
	for _, m := range c.Messages {
		who := secrets.Mask(m.Role)
		if m.IsError {
			who = "error of call " + fmt.Sprint(m.Answers)
		} else if m.Role == "tool" {
			who = "result of call " + fmt.Sprint(m.Answers)
		}
		lines = append(lines, who+": "+steady(m.Content))
		for _, call := range m.Calls {
			lines = append(lines, fmt.Sprintf("call %s: %s", legal(call.Name), steady(call.Arguments)))
		}
	}
	return lines
}

// legalNames returns a function that gives each tool in c the name under which providers know it.
func (c content) legalNames(secrets secret.Set) func(string) string {
	var names []string
	for _, tool := range c.Tools {
		names = append(names, secrets.Mask(tool.Name))
	}
	renames := toolname.Renames(names)
	return func(name string) string {
		name = secrets.Mask(name)
		return cmp.Or(renames[name], toolname.Legal(name))
	}
}
