// Package goagent is a small agent with a tool loop of its own. It speaks Chat
// Completions to its model and MCP to its tools, and knows nothing of Wind
// Tunnel. Its test shows how such an agent is wrapped.
package goagent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	instructions = "You work at a billing desk. When you report on an invoice, give its status and its amount."
	maxSteps     = 12
)

// ErrNoAnswer reports a model that keeps calling tools.
var ErrNoAnswer = fmt.Errorf("it reached its step limit of %d", maxSteps)

// An Agent answers questions with a model and the tools of one MCP server.
type Agent struct {
	BaseURL, APIKey, Model string
	ToolsURL               string
}

// A Message is one entry of a conversation, as Chat Completions writes it.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// Answer replies to the last message of a conversation.
func (a Agent) Answer(ctx context.Context, conversation []Message) (string, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "goagent", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: a.ToolsURL}, nil)
	if err != nil {
		return "", fmt.Errorf("connecting to the tools: %w", err)
	}
	defer session.Close()
	var tools []any
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return "", fmt.Errorf("listing the tools: %w", err)
		}
		function := map[string]any{"name": tool.Name, "description": tool.Description, "parameters": tool.InputSchema}
		tools = append(tools, map[string]any{"type": "function", "function": function})
	}

	messages := append([]Message{{Role: "system", Content: instructions}}, conversation...)
	for range maxSteps {
		response, err := a.complete(ctx, messages, tools)
		if err != nil || len(response.ToolCalls) == 0 {
			return response.Content, err
		}
		messages = append(messages, response)
		for _, call := range response.ToolCalls {
			messages = append(messages, Message{Role: "tool", ToolCallID: call.ID, Content: callTool(ctx, session, call)})
		}
	}
	return "", ErrNoAnswer
}

// callTool returns what the model is told, whether or not the call worked.
func callTool(ctx context.Context, session *mcp.ClientSession, call toolCall) string {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
	if err != nil {
		return "error: " + err.Error()
	}
	var texts []string
	for _, part := range result.Content {
		if text, ok := part.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (a Agent) complete(ctx context.Context, messages []Message, tools []any) (Message, error) {
	body, err := json.Marshal(struct {
		Model    string    `json:"model"`
		Messages []Message `json:"messages"`
		Tools    []any     `json:"tools,omitempty"`
	}{a.Model, messages, tools})
	if err != nil {
		return Message{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.BaseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return Message{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+a.APIKey)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Message{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return Message{}, err
	}
	var completion struct{ Choices []struct{ Message Message } }
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return Message{}, fmt.Errorf("the model gave no completion: %s: %s", response.Status, body)
	}
	return completion.Choices[0].Message, nil
}
