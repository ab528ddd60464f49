package windtunnel

import (
	"context"
	"encoding/json"
)

// A Message is one entry of a conversation.
type Message struct {
	Role       string // "system", "user", "assistant" or "tool"
	Content    string
	ToolCalls  []ToolCall // of an assistant
	ToolCallID string     // of a tool: the call that it answers
	IsError    bool       // of a tool: the call failed
	// Opaque is [Step.Opaque], on its way back to the provider.
	Opaque json.RawMessage
}

// A Step is one response of the model.
type Step struct {
	Text  string
	Calls []ToolCall
	Usage Usage
	// Results are the tool messages that the agent gave the model for Calls.
	// With one for each call, the step stays in the history of later turns.
	Results []Message
	// Opaque is what the provider wants sent back with this response, such as
	// signed reasoning. It is never saved.
	Opaque json.RawMessage
	// Truncated says that the token limit cut the response short.
	Truncated bool
}

// A ToolCall is a call that a model asked for.
type ToolCall struct {
	ID, Name string
	// Args are as the model wrote them, so they may not be valid JSON.
	Args json.RawMessage
	// Rejected says that the agent's own loop refused to make the call.
	Rejected bool
}

// Usage counts tokens. The zero value means that they were not measured.
type Usage struct {
	InputTokens, OutputTokens int
	// CachedTokens are the input tokens that were read from the provider's cache,
	// and CacheWriteTokens those that were written to it. CacheWriteHourTokens are
	// the written ones that stay for an hour, which costs more.
	CachedTokens, CacheWriteTokens, CacheWriteHourTokens int
	// ReasoningTokens are the output tokens that the model spent on thinking.
	ReasoningTokens int
}

// Total returns the tokens in and out.
func (u Usage) Total() int { return u.InputTokens + u.OutputTokens }

// Add returns the sum of two counts.
func (u Usage) Add(v Usage) Usage {
	u.InputTokens += v.InputTokens
	u.OutputTokens += v.OutputTokens
	u.CachedTokens += v.CachedTokens
	u.CacheWriteTokens += v.CacheWriteTokens
	u.CacheWriteHourTokens += v.CacheWriteHourTokens
	u.ReasoningTokens += v.ReasoningTokens
	return u
}

// A Model gives one response to a conversation. Judges, simulated users,
// classifiers and the built-in tool loop all take one; package runtimes has
// clients for the common providers.
type Model func(context.Context, ModelRequest) (Step, error)

// A ModelRequest is what a [Model] is asked.
type ModelRequest struct {
	Messages  []Message // a system prompt is a message with the role "system"
	Tools     []Tool
	ForceTool string // if set, the model must call this tool
}
