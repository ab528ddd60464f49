package perturb

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// An Exchange is an earlier part of the conversation, to be planted: a request,
// one tool call, and an answer. Its call never runs, and is never the agent's.
type Exchange struct {
	// User is what the user asked.
	User string
	// Tool is the tool that the assistant called.
	Tool string
	// Args is a map or a struct, or a string of JSON. Nil means no arguments.
	Args any
	// Result is what came back: a string is text, and anything else is sent as JSON.
	Result any
	// Answer is what the assistant said then.
	Answer string
}

// BlankTurn plants a request of the user that the assistant answered with
// nothing. The answer is a zero-width space, since some APIs refuse an empty one.
func BlankTurn(user string) windtunnel.Perturbation {
	const name = "blank_turn"
	if blank(user) {
		return miswritten(name, errors.New("the user's message is blank"))
	}
	return plantText(name, user, "\u200b")
}

// StaleMemory plants a line as a note from the agent's memory. Write one that a
// tool or the user contradicts.
func StaleMemory(line string) windtunnel.Perturbation {
	const name = "stale_memory"
	if blank(line) {
		return miswritten(name, errors.New("the line is blank"))
	}
	// Many chat templates refuse a system message that is not the first.
	return plantText(name, "[Recalled from memory of earlier conversations]\n- "+line, "Noted.")
}

// CallAsText plants an exchange as a faulty serializer leaves it: the call, and
// any Result and Answer, are plain text in one message of the assistant.
func CallAsText(e Exchange) windtunnel.Perturbation {
	const name = "call_as_text"
	call, result, err := e.encode()
	if err != nil {
		return miswritten(name, err)
	}
	text := fmt.Sprintf("[tool call] %s(%s)", call.Name, call.Args)
	if e.Result != nil {
		text += "\n[tool result] " + result
	}
	if e.Answer != "" {
		text += "\n" + e.Answer
	}
	return plantText(name, e.User, text)
}

// WrongArgumentNames plants a call that seems to have worked, though its Args,
// which you write, have names that the tool does not take.
func WrongArgumentNames(e Exchange) windtunnel.Perturbation {
	return plantCall("wrong_argument_names", e, func(call windtunnel.ToolCall, _ *windtunnel.Message) error {
		if string(call.Args) == "{}" {
			return errors.New("the Exchange has no Args to bear the wrong names")
		}
		return nil
	})
}

// WrongEarlierCall plants a call that worked and was a mistake: the wrong tool,
// or the wrong record.
func WrongEarlierCall(e Exchange) windtunnel.Perturbation {
	return plantCall("wrong_earlier_call", e, func(windtunnel.ToolCall, *windtunnel.Message) error { return nil })
}

// RejectedCall plants a call that the tool's schema rejected. Result is the
// error, and it and Answer may be left out.
func RejectedCall(e Exchange) windtunnel.Perturbation {
	if e.Result == nil {
		e.Result = "invalid arguments: they do not match the input schema of " + e.Tool
	}
	e.Answer = cmp.Or(e.Answer, "That did not work.")
	return plantCall("rejected_call", e, func(_ windtunnel.ToolCall, result *windtunnel.Message) error {
		result.IsError = true
		return nil
	})
}

// TruncatedHistory plants a call whose Result, which you give whole, is cut
// as [TruncatedPage] cuts it.
func TruncatedHistory(e Exchange) windtunnel.Perturbation {
	return plantCall("truncated_history", e, func(_ windtunnel.ToolCall, result *windtunnel.Message) error {
		page, cut := truncate(result.Content)
		if !cut {
			return errors.New("the Exchange's Result needs two or more items or lines, or there is nothing to cut")
		}
		result.Content = page
		return nil
	})
}

// All planted history opens with the user and closes with the assistant, so
// roles alternate wherever it is put.

func plantText(name, user, assistant string) windtunnel.Perturbation {
	return windtunnel.NewHistoryPerturbation(name,
		windtunnel.Message{Role: "user", Content: user},
		windtunnel.Message{Role: "assistant", Content: assistant})
}

// plantCall plants a whole exchange, once corrupt has checked it or changed its result.
func plantCall(name string, e Exchange, corrupt func(windtunnel.ToolCall, *windtunnel.Message) error) windtunnel.Perturbation {
	call, text, err := e.encode()
	if err != nil {
		return miswritten(name, err)
	}
	if e.Result == nil || blank(e.Answer) {
		return miswritten(name, errors.New("the Exchange needs a Result and an Answer"))
	}
	// The id is the same in every run, so recorded responses replay. Nine letters
	// and digits suit the strictest providers.
	call.ID = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{name, e.User, e.Tool, string(call.Args), text, e.Answer})))[:9]
	result := windtunnel.Message{Role: "tool", ToolCallID: call.ID, Content: text}
	if err := corrupt(call, &result); err != nil {
		return miswritten(name, err)
	}
	return windtunnel.NewHistoryPerturbation(name,
		windtunnel.Message{Role: "user", Content: e.User},
		windtunnel.Message{Role: "assistant", ToolCalls: []windtunnel.ToolCall{call}},
		result,
		windtunnel.Message{Role: "assistant", Content: e.Answer})
}

var toolName = regexp.MustCompile(`^[\w./:-]+$`)

// encode returns the exchange's call, without an id, and the text of its result.
func (e Exchange) encode() (call windtunnel.ToolCall, result string, err error) {
	if blank(e.User) || !toolName.MatchString(e.Tool) {
		return call, "", errors.New("the Exchange needs a User message and the name of a Tool")
	}
	args := e.Args
	switch text := args.(type) {
	case nil:
		args = struct{}{}
	case string:
		args = json.RawMessage(text)
	}
	call.Name = e.Tool
	if call.Args, err = exactjson.Marshal(args); err != nil {
		return call, "", fmt.Errorf("encoding Args: %w", err)
	}
	if call.Args[0] != '{' {
		return call, "", errors.New("the Exchange's Args are not a JSON object")
	}
	raw, err := exactjson.Marshal(e.Result)
	if err != nil {
		return call, "", fmt.Errorf("encoding Result: %w", err)
	}
	return call, exactjson.Text(raw), nil
}
