package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type turnFile struct {
	Role       string            `json:"role"`
	Content    content           `json:"content"`
	Calls      []toolCallFile    `json:"tool_calls"`
	Results    []json.RawMessage `json:"tool_results"`
	Latency    float64           `json:"latency_ms"`
	Waited     float64           `json:"waited_ms,omitempty"`
	ToolCallID string            `json:"tool_call_id,omitempty"`
	IsError    bool              `json:"is_error,omitempty"`
	Step       bool              `json:"step,omitempty"`
	Truncated  bool              `json:"truncated,omitempty"`
	Aside      bool              `json:"aside,omitempty"`
	Planted    bool              `json:"planted,omitempty"`
	Observed   bool              `json:"observed,omitempty"`
	Usage      usageFile         `json:"usage,omitzero"`

	// result is the whole of a tool's turn as it was read, since other tools spell its members in many ways.
	result gjson.Result
}

func (f *turnFile) UnmarshalJSON(data []byte) error {
	type members turnFile
	err := fastjson.Unmarshal(data, (*members)(f))
	if f.Role == "tool" {
		f.result = gjson.ParseBytes(data)
	}
	return err
}

// content is a turn's text. Other tools may leave a list of text parts there, or a tool's result as JSON.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return fastjson.Unmarshal(data, (*string)(c))
	}
	var texts []string
	for _, part := range gjson.ParseBytes(data).Array() {
		if part.Get("type").Str != "text" || data[0] != '[' {
			*c = content(compact(data))
			return nil
		}
		texts = append(texts, part.Get("text").Str)
	}
	*c = content(strings.Join(texts, "\n"))
	return nil
}

// A toolCallFile is written with function, and read with that or with name and args.
type toolCallFile struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	Name     string          `json:"name,omitempty"`
	Args     json.RawMessage `json:"args,omitempty"`
	Rejected bool            `json:"rejected,omitempty"`
}

func encodeTurn(t windtunnel.Turn) turnFile {
	return turnFile{
		Role: t.Role, Content: content(t.Content), Results: []json.RawMessage{}, Latency: millis(t.Latency), Waited: millis(t.Waited),
		ToolCallID: t.ToolCallID, IsError: t.IsError, Step: t.Step, Truncated: t.Truncated, Aside: t.Aside,
		Planted: t.Planted, Observed: t.Observed, Usage: usageFile(t.Usage),
		Calls: list(convert(t.ToolCalls, func(c windtunnel.ToolCall) toolCallFile {
			f := toolCallFile{ID: c.ID, Type: "function", Rejected: c.Rejected}
			f.Function.Name, f.Function.Arguments = c.Name, exactjson.String(string(c.Args))
			return f
		})),
	}
}

// decodeTurn returns a turn, followed by a turn for each result that it holds.
// In a foreign file every message of the assistant is a step, and a result
// that has no flag may still tell of an error.
func decodeTurn(f turnFile, foreign bool) []windtunnel.Turn {
	turns := []windtunnel.Turn{{
		Message: windtunnel.Message{
			Role: f.Role, Content: string(f.Content), ToolCallID: f.ToolCallID, IsError: f.IsError,
			ToolCalls: convert(f.Calls, decodeToolCall),
		},
		Step: f.Step || foreign && f.Role == "assistant", Truncated: f.Truncated, Aside: f.Aside, Planted: f.Planted, Observed: f.Observed,
		Usage: windtunnel.Usage(f.Usage), Latency: fromMillis(f.Latency), Waited: fromMillis(f.Waited),
	}}
	switch {
	case f.Role != "tool":
	case len(f.Results) > 0 && f.Content == "":
		turns = nil // it only holds the results, and must not be taken for one
	case foreign:
		turns[0].ToolCallID, turns[0].IsError = answeredCall(f.result), resultFailed(f.result, string(f.Content))
	}
	for _, raw := range f.Results {
		result := gjson.ParseBytes(raw)
		text := exactjson.Text(compact(raw))
		if value := firstMember(result, "content", "result", "output", "response"); value.Exists() {
			text = exactjson.Text(compact([]byte(value.Raw)))
		}
		turns = append(turns, windtunnel.Turn{Planted: f.Planted, Message: windtunnel.Message{
			Role: "tool", ToolCallID: cmp.Or(answeredCall(result), result.Get("id").Str),
			Content: text, IsError: f.IsError || resultFailed(result, text),
		}})
	}
	return turns
}

// firstMember returns the first of the named members that is there and is not null.
func firstMember(object gjson.Result, names ...string) gjson.Result {
	for _, name := range names {
		if member := object.Get(name); member.Type != gjson.Null {
			return member
		}
	}
	return gjson.Result{}
}

// answeredCall returns the id of the call that a result names, or "".
func answeredCall(result gjson.Result) string {
	return firstMember(result, "tool_call_id", "tool_use_id", "toolCallId", "call_id").Str
}

// resultFailed reports whether another tool's record of a result, or else the text in it, tells of an error.
func resultFailed(result gjson.Result, text string) bool {
	if flag := firstMember(result, "is_error", "isError"); flag.Exists() {
		return flag.Bool()
	}
	return result.Get("status").Str == "error" || isErrorValue(result.Raw) || isErrorValue(text)
}

// isErrorValue reports whether text is a JSON object that has MCP's flag for an
// error, or an error member other than null, false, 0 and the empty string.
func isErrorValue(text string) bool {
	value := gjson.Parse(text)
	if !value.IsObject() {
		return false
	}
	return value.Get("isError").Bool() || !slices.Contains([]string{"", "null", "false", "0", `""`}, value.Get("error").Raw)
}

// pairByPosition gives each result that names no call the oldest call of its step that no other result answers.
func pairByPosition(turns []windtunnel.Turn) {
	for i, turn := range turns {
		if len(turn.ToolCalls) == 0 {
			continue
		}
		open := slices.Clone(turn.ToolCalls)
		var unnamed []int
		for j := i + 1; j < len(turns) && turns[j].Role == "tool"; j++ {
			if id := turns[j].ToolCallID; id == "" {
				unnamed = append(unnamed, j)
			} else if k := slices.IndexFunc(open, func(c windtunnel.ToolCall) bool { return c.ID == id }); k >= 0 {
				open = slices.Delete(open, k, k+1)
			}
		}
		for k, j := range unnamed[:min(len(unnamed), len(open))] {
			turns[j].ToolCallID = open[k].ID
		}
	}
}

func decodeToolCall(f toolCallFile) windtunnel.ToolCall {
	c := windtunnel.ToolCall{ID: f.ID, Name: cmp.Or(f.Function.Name, f.Name), Rejected: f.Rejected}
	for _, raw := range []json.RawMessage{f.Function.Arguments, f.Args} {
		if args := exactjson.Text(compact(raw)); args != "" && string(raw) != "null" {
			c.Args = json.RawMessage(args)
			break
		}
	}
	return c
}

type witnessedFile struct {
	Tool       string            `json:"tool_name"`
	Server     string            `json:"server,omitempty"`
	Effect     windtunnel.Effect `json:"effect,omitempty"`
	Args       json.RawMessage   `json:"args"`
	Result     json.RawMessage   `json:"result"`
	Shown      *shownFile        `json:"shown,omitempty"`
	IsError    *bool             `json:"is_error"`
	Rejected   bool              `json:"rejected,omitempty"`
	Withheld   bool              `json:"withheld,omitempty"`
	Fault      string            `json:"fault,omitempty"`
	TookEffect *bool             `json:"took_effect"`
	Changes    []changeFile      `json:"state_changes,omitempty"`
	Overlapped bool              `json:"overlapped,omitempty"`
	Turn       int               `json:"turn,omitempty"`
	Timestamp  float64           `json:"timestamp_ms"`
	Duration   float64           `json:"duration_ms"`
	Extra      struct {
		Divergence *divergenceFile `json:"divergence,omitempty"`
	} `json:"extra,omitzero"`
}

type shownFile struct {
	Text string `json:"text"`
	Lost bool   `json:"lost,omitempty"`
}

type changeFile struct {
	Order  int             `json:"order"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

type divergenceFile struct {
	Policy  string `json:"policy"`
	Matched *int   `json:"matched"`
	File    string `json:"file,omitempty"`
}

func encodeWitnessed(c windtunnel.Call) witnessedFile {
	f := witnessedFile{
		Tool: c.Tool, Server: c.Server, Effect: c.Effect, Args: storable(c.Args), Result: storable(c.Result),
		IsError: &c.IsError, Rejected: c.Rejected, Withheld: c.Withheld, Fault: c.Fault, TookEffect: &c.TookEffect, Overlapped: c.Overlapped,
		Turn: c.Turn, Timestamp: float64(c.Time.UnixMicro()) / 1e3, Duration: millis(c.Duration),
		Shown: (*shownFile)(c.Shown),
	}
	f.Extra.Divergence = (*divergenceFile)(c.Divergence)
	for _, change := range c.Changes {
		f.Changes = append(f.Changes, changeFile{change.Order, storable(change.Before), storable(change.After)})
	}
	return f
}

func decodeWitnessed(f witnessedFile) windtunnel.Call {
	c := windtunnel.Call{
		Tool: f.Tool, Server: f.Server, Effect: f.Effect, Args: witnessedArgs(f), Result: compact(f.Result),
		Rejected: f.Rejected, Withheld: f.Withheld, Witnessed: true, Fault: f.Fault, Overlapped: f.Overlapped, Turn: f.Turn,
		Time: time.UnixMicro(int64(f.Timestamp*1e3 + 0.5)).UTC(), Duration: fromMillis(f.Duration),
		Divergence: (*windtunnel.Divergence)(f.Extra.Divergence), Shown: (*windtunnel.Shown)(f.Shown),
	}
	for _, change := range f.Changes {
		c.Changes = append(c.Changes, windtunnel.StateChange{Order: change.Order, Before: compact(change.Before), After: compact(change.After)})
	}
	if f.IsError != nil {
		c.IsError = *f.IsError
	} else {
		c.IsError = isErrorValue(exactjson.Text(c.Result))
	}
	if c.TookEffect = !c.IsError; f.TookEffect != nil {
		c.TookEffect = *f.TookEffect
	}
	return c
}

// witnessedArgs takes arguments out of a string. Other tools may put any there, and [storable] those
// that a server can read but a file cannot hold. In any other rejected call, the string is what was sent.
func witnessedArgs(f witnessedFile) json.RawMessage {
	text := exactjson.Text(f.Args)
	if text == string(f.Args) || disk.TooDeep(text) || !gjson.Valid(text) || f.Rejected && !disk.TooDeep(fileLevels+text) {
		return compact(f.Args)
	}
	return json.RawMessage(text)
}
