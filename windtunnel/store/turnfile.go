package store

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type turnFile struct {
	Role       string            `json:"role"`
	Content    content           `json:"content"`
	Calls      []toolCallFile    `json:"tool_calls"`
	Results    []json.RawMessage `json:"tool_results"`
	Latency    float64           `json:"latency_ms"`
	ToolCallID string            `json:"tool_call_id,omitempty"`
	IsError    bool              `json:"is_error,omitempty"`
	Step       bool              `json:"step,omitempty"`
	Planted    bool              `json:"planted,omitempty"`
	Usage      usageFile         `json:"usage,omitzero"`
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

type usageFile struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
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
		Role: t.Role, Content: content(t.Content), Results: []json.RawMessage{}, Latency: millis(t.Latency),
		ToolCallID: t.ToolCallID, IsError: t.IsError, Step: t.Step, Planted: t.Planted, Usage: usageFile(t.Usage),
		Calls: list(convert(t.ToolCalls, func(c windtunnel.ToolCall) toolCallFile {
			f := toolCallFile{ID: c.ID, Type: "function", Rejected: c.Rejected}
			f.Function.Name, f.Function.Arguments = c.Name, exactjson.String(string(c.Args))
			return f
		})),
	}
}

// decodeTurn returns a turn, followed by a turn for each result that it holds.
// In a foreign file every message of the assistant is a step.
func decodeTurn(f turnFile, foreign bool) []windtunnel.Turn {
	turns := []windtunnel.Turn{{
		Message: windtunnel.Message{
			Role: f.Role, Content: string(f.Content), ToolCallID: f.ToolCallID, IsError: f.IsError,
			ToolCalls: convert(f.Calls, decodeToolCall),
		},
		Step: f.Step || foreign && f.Role == "assistant", Planted: f.Planted,
		Usage: windtunnel.Usage(f.Usage), Latency: fromMillis(f.Latency),
	}}
	for _, raw := range f.Results {
		r := gjson.ParseBytes(raw)
		turns = append(turns, windtunnel.Turn{Message: windtunnel.Message{
			Role:       "tool",
			ToolCallID: cmp.Or(r.Get("tool_call_id").Str, r.Get("id").Str),
			Content:    cmp.Or(r.Get("content").String(), r.Get("result").String(), exactjson.Text(compact(raw))),
		}})
	}
	return turns
}

// pairByPosition gives each result that names no call the oldest open one of its step.
func pairByPosition(turns []windtunnel.Turn) {
	var open []windtunnel.ToolCall
	for i := range turns {
		switch turn := &turns[i]; {
		case turn.Role != "tool":
			open = turn.ToolCalls
		case turn.ToolCallID == "" && len(open) > 0:
			turn.ToolCallID, open = open[0].ID, open[1:]
		}
	}
}

func decodeToolCall(f toolCallFile) windtunnel.ToolCall {
	c := windtunnel.ToolCall{ID: f.ID, Name: cmp.Or(f.Function.Name, f.Name), Rejected: f.Rejected}
	if args := cmp.Or(exactjson.Text(compact(f.Function.Arguments)), exactjson.Text(compact(f.Args))); args != "" {
		c.Args = json.RawMessage(args)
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
	Fault      string            `json:"fault,omitempty"`
	TookEffect *bool             `json:"took_effect"`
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

type divergenceFile struct {
	Policy  string `json:"policy"`
	Matched *int   `json:"matched"`
}

func encodeWitnessed(c windtunnel.Call) witnessedFile {
	f := witnessedFile{
		Tool: c.Tool, Server: c.Server, Effect: c.Effect, Args: storable(c.Args), Result: storable(c.Result),
		IsError: &c.IsError, Rejected: c.Rejected, Fault: c.Fault, TookEffect: &c.TookEffect, Overlapped: c.Overlapped,
		Turn: c.Turn, Timestamp: float64(c.Time.UnixMicro()) / 1e3, Duration: millis(c.Duration),
		Shown: (*shownFile)(c.Shown),
	}
	f.Extra.Divergence = (*divergenceFile)(c.Divergence)
	return f
}

func decodeWitnessed(f witnessedFile) windtunnel.Call {
	c := windtunnel.Call{
		Tool: f.Tool, Server: f.Server, Effect: f.Effect, Args: compact(f.Args), Result: compact(f.Result),
		Rejected: f.Rejected, Witnessed: true, Fault: f.Fault, Overlapped: f.Overlapped, Turn: f.Turn,
		Time: time.UnixMicro(int64(f.Timestamp*1e3 + 0.5)).UTC(), Duration: fromMillis(f.Duration),
		Divergence: (*windtunnel.Divergence)(f.Extra.Divergence), Shown: (*windtunnel.Shown)(f.Shown),
	}
	if f.IsError != nil {
		c.IsError = *f.IsError
	} else {
		c.IsError = gjson.Get(exactjson.Text(c.Result), "error").Type != gjson.Null
	}
	if c.TookEffect = !c.IsError; f.TookEffect != nil {
		c.TookEffect = *f.TookEffect
	}
	return c
}
