package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var (
	// wish is what a user can ask for. Its first group is a key of toolFor, and its second a parcel's number.
	wish      = regexp.MustCompile(`(cancel parcel|scans of parcel|parcel|opening hours)(?: (\d+))?`)
	toolFor   = map[string]string{"cancel parcel": "parcel_cancel", "scans of parcel": "parcel_scans", "parcel": "parcel_track", "opening hours": "depot_hours"}
	legalName = regexp.MustCompile(`^[\w-]{1,64}$`)
)

// startModel starts a scripted model that knows nothing by itself, and points
// both vendors' variables at it. It makes a call for each wish in the user's latest
// message, and then repeats all results that it has been shown. So an
// answer has a fact only if the client passed the tool's result on.
func startModel(t *testing.T) *testkit.Provider {
	p := &provider{items: map[string]json.RawMessage{}, conversations: map[string][]json.RawMessage{}}
	model := testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
		if r.Format == nil {
			testkit.Raw(http.StatusNotFound, "no such route")(w, r)
			return
		}
		body, err := p.answer(r)
		switch {
		case err != nil:
			t.Errorf("the provider refuses a request: %v\n%s", err, r.Body)
			testkit.Raw(http.StatusBadRequest, string(wire.EncodeError(http.StatusBadRequest, err.Error())))(w, r)
		case r.Stream:
			testkit.Raw(http.StatusOK, string(wire.FormatEvents(r.Format.Stream(body))), "Content-Type", "text/event-stream")(w, r)
		default:
			testkit.Raw(http.StatusOK, string(body), "Content-Type", "application/json")(w, r)
		}
	})
	t.Setenv("OPENAI_BASE_URL", model.URL+"/v1")
	t.Setenv("ANTHROPIC_BASE_URL", model.URL)
	return model
}

// A provider refuses what a real one would, and keeps responses as OpenAI's Responses API does.
type provider struct {
	mu            sync.Mutex
	responses     int
	items         map[string]json.RawMessage   // of all outputs, by id
	conversations map[string][]json.RawMessage // all items up to the end of a response, by its id
}

func (p *provider) answer(r testkit.Request) (body []byte, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var input []json.RawMessage
	if r.Format == wire.Responses {
		if input, err = p.recall(r.Body); err != nil {
			return nil, err
		}
		whole, _ := json.Marshal(map[string]any{"model": r.Model, "input": input}) // it has just been decoded
		asked, err := r.Format.DecodeRequest(whole)
		if err != nil {
			return nil, err
		}
		r.Messages = asked.Messages
	}
	if i := slices.IndexFunc(r.Tools, func(tool windtunnel.Tool) bool { return !legalName.MatchString(tool.Name) }); i >= 0 {
		return nil, fmt.Errorf("the tool's name %q does not match the pattern", r.Tools[i].Name)
	}
	if err := checkPairs(r.Messages); err != nil {
		return nil, err
	}
	p.responses++
	step := respond(r.Messages, r.Tools)
	for i := range step.Calls {
		step.Calls[i].ID = fmt.Sprintf("call_%d_%d", p.responses, i)
	}
	body = r.Format.EncodeResponse(fmt.Sprint("scripted", p.responses), r.Model, step)
	return body, p.keep(input, body)
}

type item struct{ ID, Type string }

// recall returns the input of a request to the Responses API, with all that it only refers to.
func (p *provider) recall(body string) ([]json.RawMessage, error) {
	var request struct {
		Previous string `json:"previous_response_id"`
		Input    []json.RawMessage
	}
	if err := json.Unmarshal([]byte(body), &request); err != nil {
		return nil, err
	}
	earlier, found := p.conversations[request.Previous]
	if request.Previous != "" && !found {
		return nil, fmt.Errorf("there is no response %q", request.Previous)
	}
	input, seen := slices.Concat(earlier, request.Input), map[string]bool{}
	for i, raw := range input {
		var it item
		if err := json.Unmarshal(raw, &it); err != nil {
			return nil, err
		}
		if it.ID != "" && seen[it.ID] {
			return nil, fmt.Errorf("the item %q is there twice", it.ID)
		}
		if seen[it.ID] = true; it.Type == "item_reference" {
			if input[i], found = p.items[it.ID]; !found {
				return nil, fmt.Errorf("there is no item %q", it.ID)
			}
		}
	}
	return input, nil
}

// keep stores a response for recall. One in another format has no output to store.
func (p *provider) keep(input []json.RawMessage, body []byte) error {
	var response struct {
		ID     string
		Output []json.RawMessage
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return err
	}
	p.conversations[response.ID] = slices.Concat(input, response.Output)
	for _, raw := range response.Output {
		var it item
		if err := json.Unmarshal(raw, &it); err != nil {
			return err
		}
		p.items[it.ID] = raw
	}
	return nil
}

// checkPairs requires that each call has one result before the conversation goes on, and each result a call.
func checkPairs(messages []windtunnel.Message) error {
	var open, all []string
	for i, m := range messages {
		switch at := slices.Index(open, m.ToolCallID); {
		case m.Role == "tool" && at < 0:
			return fmt.Errorf("the result for %q follows no such call", m.ToolCallID)
		case m.Role == "tool":
			open = slices.Delete(open, at, at+1)
		case len(open) > 0 && (m.Role != "assistant" || messages[i-1].Role != "assistant"):
			return fmt.Errorf("the calls %q have no result", open)
		}
		for _, call := range m.ToolCalls {
			if slices.Contains(all, call.ID) {
				return fmt.Errorf("the call %q is there twice", call.ID)
			}
			open, all = append(open, call.ID), append(all, call.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the calls %q have no result", open)
	}
	return nil
}

// respond is the script. Wishes make one step, unless the word "then" stands between them.
func respond(messages []windtunnel.Message, tools []windtunnel.Tool) windtunnel.Step {
	var stages []string // of the latest message, less those that have their results
	answer := "The depot says:"
	for i, m := range messages {
		switch m.Role {
		case "user":
			stages = strings.Split(m.Content, " then ")
		case "tool":
			if answer += "\n" + m.Content; messages[i-1].Role != "tool" && len(stages) > 0 {
				stages = stages[1:]
			}
		}
	}
	if len(stages) == 0 {
		return windtunnel.Step{Text: answer, Usage: testkit.Answer.Usage}
	}
	var calls []string
	for _, w := range wish.FindAllStringSubmatch(stages[0], -1) {
		i := slices.IndexFunc(tools, func(tool windtunnel.Tool) bool { return strings.HasSuffix(tool.Name, toolFor[w[1]]) })
		switch {
		case i < 0:
			return windtunnel.Step{Text: "I was offered no tool for that."}
		case strings.HasSuffix(w[1], "parcel") && w[2] == "":
			return windtunnel.Step{Text: "Which parcel?", Usage: testkit.Answer.Usage}
		}
		calls = append(calls, tools[i].Name, arguments(tools[i], w[2]))
	}
	return testkit.Calls(calls...)
}

// arguments returns a parcel's number as the id. Strict mode requires every other
// argument too, and a model then sends its default, or null if it has none.
func arguments(tool windtunnel.Tool, number string) string {
	var schema struct {
		Required   []string
		Properties map[string]struct{ Default json.RawMessage }
	}
	_ = json.Unmarshal(tool.InputSchema, &schema) // a property whose schema is true has no default
	args := map[string]json.RawMessage{}
	for _, name := range schema.Required {
		args[name] = schema.Properties[name].Default
	}
	if number != "" {
		args["id"] = json.RawMessage(number)
	}
	text, _ := json.Marshal(args) // each value is JSON
	return string(text)
}
