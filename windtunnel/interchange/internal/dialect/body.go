package dialect

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/jsonview"
)

var (
	// historyMembers hold the messages of a request body or a log.
	historyMembers = []string{"messages", "contents", "input", "traj", "trajectory", "conversation", "history"}
	// promptMembers hold the task in what frameworks record of an agent's run.
	promptMembers = []string{"prompt", "prompts", "new_message", "user_message", "message", "query", "question", "task", "user_input", "inputs", "kwargs", "args"}
	configMembers = []string{"config", "generationConfig", "generation_config", "inferenceConfig", "toolConfig", "kwargs"}
)

// IsRequest reports whether o is a request body, or a log with messages.
func IsRequest(o jsonview.Object) bool {
	for _, name := range historyMembers {
		v := o.Get(name)
		if v.IsArray() && (o.Has("model") || IsMessage(jsonview.Members(firstItem(v)))) || v.Str != "" && name != "conversation" && o.Has("model") {
			return true
		}
	}
	return false
}

// IsResponse reports whether o is the body of a model's response.
func IsResponse(o jsonview.Object) bool {
	return o.Get("choices", "candidates", "generations").IsArray() || o.Text("object") == "response" ||
		o.Text("type") == "message" && o.Has("model") || o.Has("stopReason") && o.Has("output")
}

// firstItem returns the first value in a list that is not a list itself.
func firstItem(v jsonview.Value) jsonview.Value {
	for v.IsArray() {
		v = v.Get("0")
	}
	return v
}

// ReadRequest adds what was sent: a request body, messages or a bare prompt.
func (x *Exchange) ReadRequest(v jsonview.Value) {
	text := v
	v = decoded(v)
	o := jsonview.Members(v)
	switch {
	case v.IsArray():
		x.input().messages(v)
		return
	case !v.IsObject():
		x.input().messages(Bare(text))
		return
	case IsMessage(o):
		x.input().message(o)
		return
	}
	x.ReadSettings(o)
	x.input().messages(o.Get("chat_history"))
	for _, names := range [][]string{historyMembers, promptMembers} {
		for _, name := range names {
			before := len(x.Input)
			if v := o.Get(name); v.IsObject() || x.Stringified && name == "messages" {
				x.ReadRequest(v)
			} else if name != "conversation" || v.IsArray() {
				x.input().messages(v)
			}
			if len(x.Input) > before {
				return
			}
		}
	}
}

// Bare returns the text in a string that was encoded once too often.
func Bare(v jsonview.Value) jsonview.Value {
	if strings.HasPrefix(v.Str, `"`) && jsonview.Valid(v.Str) {
		return jsonview.Parse(v.Str)
	}
	return v
}

// ReadSettings takes what x lacks from a request's parameters: the model, the
// sampling, the system prompt and the tools.
func (x *Exchange) ReadSettings(o jsonview.Object) {
	x.settings(o)
	for _, name := range configMembers {
		x.settings(jsonview.Members(o.Get(name)))
	}
}

func (x *Exchange) settings(o jsonview.Object) {
	if len(o) == 0 {
		return
	}
	x.Fill(Settings{
		Model:       o.Text("model", "model_name", "modelId", "model_id"),
		Temperature: Number(o.Get("temperature")),
		TopP:        Number(o.Get("top_p", "topP")),
	})
	x.PreviousID = cmp.Or(x.PreviousID, o.Text("previous_response_id"))
	x.ReadSystem(o.Get("system", "instructions", "system_instruction", "systemInstruction", "system_prompt"))
	if len(x.Tools) == 0 {
		x.ReadTools(o.Get("tools", "functions", "function_tools"))
	}
}

// Number returns v as a number, which it may also spell in a string, or nil.
func Number(v jsonview.Value) *float64 {
	f, err := strconv.ParseFloat(v.String(), 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return nil
	}
	return &f
}

// ReadResponse adds what came back: a response body, messages or a bare text.
// An object that is none of these is the text of a structured answer.
func (x *Exchange) ReadResponse(v jsonview.Value) {
	text := v
	v = decoded(v)
	r := x.output()
	if v.IsArray() {
		first := jsonview.Members(firstItem(v))
		switch {
		case first.Has("message") && first.Has("index", "finish_reason"):
			r.alternatives(v)
		case first.Has("function") && !first.Has("role"):
			r.message(jsonview.Object{{Name: "tool_calls", Value: v}})
		case IsMessage(first) || isPart(first) || first.Has("content", "tool_calls", "message", "contents", "function_call") || strings.HasSuffix(first.Text("type"), "_call"):
			r.messages(v)
		case firstItem(v).Exists():
			r.text(v.Raw, assistant)
		}
		return
	}
	if !v.IsObject() {
		r.messages(Bare(text))
		return
	}
	o := jsonview.Members(v)
	x.ReadResponseSettings(o)
	switch {
	case o.Has("choices", "candidates"):
		r.alternatives(o.Get("choices", "candidates"))
	case o.Has("generations"):
		list := o.Get("generations")
		if inner := list.Get("0"); inner.IsArray() {
			list = inner // one list of alternatives for each prompt
		}
		r.alternatives(list)
	case IsMessage(o) || o.Get("message").IsObject() || o.Has("content", "tool_calls", "toolCalls"):
		r.choice(o)
	case o.Has(answerMembers...):
		x.ReadResponse(o.Get(answerMembers...))
	case o.Has("error"):
		x.Notes.Add("left out the error that a model call ended in")
	case len(o) > 0:
		r.text(v.Raw, assistant)
	}
}

var answerMembers = []string{"output", "messages", "outputs", "completion", "final_output", "output_text"}

// ReadResponseSettings takes from a response body all but the messages. The
// Responses API repeats the instructions and the tools there.
func (x *Exchange) ReadResponseSettings(o jsonview.Object) {
	if o.Text("object") == "response" {
		x.settings(o)
		x.ResponseID = cmp.Or(x.ResponseID, o.Text("id"))
	}
	x.ServedModel = cmp.Or(x.ServedModel, o.Text("model", "model_version", "modelVersion"),
		o.Object("llm_output", "llmOutput", "response_metadata").Text("model_name", "model"))
}

// alternatives reads the first of the responses that a model offered.
func (r *reader) alternatives(list jsonview.Value) {
	items := jsonview.Items(list)
	if len(items) > 1 {
		r.Notes.Add("left out all but the first of the model's alternative responses")
	}
	if len(items) > 0 {
		r.choice(jsonview.Members(items[0]))
	}
}

func (r *reader) choice(o jsonview.Object) {
	if content := o.Get("content"); content.IsObject() && content.Get("parts").Exists() {
		o = jsonview.Members(content) // Gemini
	} else if o.Has("delta") {
		r.Notes.Add("left out chunks of a streamed response")
		return
	}
	inner, _ := r.unwrap(o)
	r.ServedModel = cmp.Or(r.ServedModel, inner.Object("response_metadata").Text("model_name", "model"))
	r.message(o)
}
