package interop

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/option"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// An sdkAgent is a tool loop written on a vendor's SDK, as its manual shows.
type sdkAgent struct {
	at      windtunnel.ModelEndpoint
	stream  bool
	retries int
	// call runs a tool and returns its result.
	call func(name, args string) string
	// saw gets each value that the SDK decoded.
	saw func(any)
}

const sdkTool = "mcp__depot__parcel_track"

var errUnfinished = errors.New("the stream did not finish")

func (a sdkAgent) openAI() *openai.Client {
	return new(openai.NewClient(openaioption.WithBaseURL(a.at.OpenAIBaseURL), openaioption.WithAPIKey(a.at.APIKey), openaioption.WithMaxRetries(a.retries)))
}

func (a sdkAgent) chat(ctx context.Context, prompt string) (string, error) {
	params := openai.ChatCompletionNewParams{
		Model:    "small",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(prompt)},
		Tools:    []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: sdkTool})},
	}
	for {
		completion, err := a.chatStep(ctx, params)
		if err != nil {
			return "", err
		}
		message := completion.Choices[0].Message
		if len(message.ToolCalls) == 0 {
			return message.Content, nil
		}
		params.Messages = append(params.Messages, message.ToParam())
		for _, c := range message.ToolCalls {
			params.Messages = append(params.Messages, openai.ToolMessage(a.call(c.Function.Name, c.Function.Arguments), c.ID))
		}
	}
}

func (a sdkAgent) chatStep(ctx context.Context, params openai.ChatCompletionNewParams) (*openai.ChatCompletion, error) {
	if !a.stream {
		completion, err := a.openAI().Chat.Completions.New(ctx, params)
		a.saw(completion)
		return completion, err
	}
	stream := a.openAI().Chat.Completions.NewStreaming(ctx, params)
	defer stream.Close()
	var whole openai.ChatCompletionAccumulator
	for stream.Next() {
		if a.saw(stream.Current()); !whole.AddChunk(stream.Current()) {
			return nil, errors.New("a chunk does not belong to the stream")
		}
	}
	return &whole.ChatCompletion, stream.Err()
}

func (a sdkAgent) responses(ctx context.Context, prompt string) (string, error) {
	params := responses.ResponseNewParams{
		Model: "small",
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(prompt)},
		Tools: []responses.ToolUnionParam{responses.ToolParamOfFunction(sdkTool, map[string]any{"type": "object"}, false)},
	}
	for {
		response, err := a.responsesStep(ctx, params)
		if err != nil {
			return "", err
		}
		var results responses.ResponseInputParam
		for _, item := range response.Output {
			if c, ok := item.AsAny().(responses.ResponseFunctionToolCall); ok {
				result := responses.ResponseInputItemParamOfFunctionCallOutput(a.call(c.Name, c.Arguments))
				result.OfFunctionCallOutput.CallID = openai.String(c.CallID)
				results = append(results, result)
			}
		}
		if results == nil {
			return response.OutputText(), nil
		}
		params.PreviousResponseID, params.Input = openai.String(response.ID), responses.ResponseNewParamsInputUnion{OfInputItemList: results}
	}
}

func (a sdkAgent) responsesStep(ctx context.Context, params responses.ResponseNewParams) (*responses.Response, error) {
	if !a.stream {
		response, err := a.openAI().Responses.New(ctx, params)
		a.saw(response)
		return response, err
	}
	stream := a.openAI().Responses.NewStreaming(ctx, params)
	defer stream.Close()
	var deltas string
	for stream.Next() {
		event := stream.Current()
		a.saw(event.AsAny())
		if deltas += event.Delta; event.Type != "response.completed" {
			continue
		}
		whole := event.Response.OutputText()
		for _, item := range event.Response.Output {
			whole += item.AsFunctionCall().Arguments
		}
		if whole != deltas {
			return nil, errors.New("the deltas do not add up to the response: " + deltas)
		}
		return &event.Response, nil
	}
	return nil, errors.Join(stream.Err(), errUnfinished)
}

func (a sdkAgent) messages(ctx context.Context, prompt string) (string, error) {
	params := anthropic.MessageNewParams{
		Model: "small", MaxTokens: 100,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))},
		Tools:    []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{Name: sdkTool}}},
	}
	for {
		message, err := a.messagesStep(ctx, params)
		if err != nil {
			return "", err
		}
		if message.StopReason != anthropic.StopReasonToolUse {
			return message.Content[0].Text, nil
		}
		var results []anthropic.ContentBlockParamUnion
		for _, block := range message.Content {
			if block.Type == "tool_use" {
				results = append(results, anthropic.NewToolResultBlock(block.ID, a.call(block.Name, string(block.Input)), false))
			}
		}
		params.Messages = append(params.Messages, message.ToParam(), anthropic.NewUserMessage(results...))
	}
}

func (a sdkAgent) messagesStep(ctx context.Context, params anthropic.MessageNewParams) (*anthropic.Message, error) {
	client := anthropic.NewClient(anthropicoption.WithoutEnvironmentDefaults(),
		anthropicoption.WithBaseURL(a.at.AnthropicBaseURL), anthropicoption.WithAPIKey(a.at.APIKey), anthropicoption.WithMaxRetries(a.retries))
	if !a.stream {
		message, err := client.Messages.New(ctx, params)
		a.saw(message)
		return message, err
	}
	stream := client.Messages.NewStreaming(ctx, params)
	defer stream.Close()
	var whole anthropic.Message
	for stream.Next() {
		a.saw(stream.Current().AsAny())
		if err := whole.Accumulate(stream.Current()); err != nil {
			return nil, err
		}
	}
	return &whole, stream.Err()
}
