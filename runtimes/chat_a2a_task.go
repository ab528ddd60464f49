package runtimes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// The states of a task that have a meaning here, as version 0.3 of A2A spells them.
const (
	a2aCompleted     = "completed"
	a2aInputRequired = "input-required"
	a2aRejected      = "rejected"
)

// An a2aTask is what an agent has sent in one user turn. Both versions of A2A are read alike.
type a2aTask struct {
	id, context string
	state       string
	status      string   // the text of the latest status
	said        []string // the agent's messages since the user's, such as the statuses of its work
	order       []string // the artifacts' ids
	artifacts   map[string]string
	shown       map[string]string // the artifacts of a task that goes on, as its earlier turns left them
}

// next returns what is known of the conversation when the next turn begins.
func (t a2aTask) next() a2aTask {
	next := a2aTask{context: t.context, artifacts: map[string]string{}}
	if t.state == a2aInputRequired {
		next.id, next.shown = t.id, t.artifacts
		maps.Copy(next.artifacts, t.artifacts)
	}
	return next
}

// apply takes in a result: a task, a message, or an update of a task's status or of one of its artifacts.
func (t *a2aTask) apply(v gjson.Result) {
	// Version 1.0 wraps each in a member that names its kind.
	for _, kind := range []string{"task", "message", "statusUpdate", "artifactUpdate"} {
		if inner := v.Get(kind); inner.IsObject() {
			v = inner
			break
		}
	}
	t.context = cmp.Or(v.Get("contextId").Str, t.context)
	if v.Get("parts").Exists() {
		t.status, t.state = a2aText(v), a2aCompleted
		return
	}
	t.id = cmp.Or(v.Get("taskId").Str, v.Get("id").Str, t.id)
	if history := v.Get("history").Array(); len(history) > 0 {
		t.said = nil
		for _, message := range history {
			if t.said = append(t.said, a2aText(message)); strings.HasSuffix(strings.ToLower(message.Get("role").Str), "user") {
				t.said = nil
			}
		}
	}
	if status := v.Get("status"); status.IsObject() {
		t.state = strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(status.Get("state").Str, "TASK_STATE_")), "_", "-")
		if t.status = a2aText(status.Get("message")); t.status != "" && t.isRunning() && !v.Get("history").Exists() && v.Get("taskId").Exists() {
			t.said = append(t.said, t.status)
		}
	}
	for _, artifact := range slices.Concat(v.Get("artifacts").Array(), v.Get("artifact").Array()) {
		id := artifact.Get("artifactId").Str
		if !slices.Contains(t.order, id) {
			t.order = append(t.order, id)
		}
		if !v.Get("append").Bool() {
			t.artifacts[id] = ""
		}
		t.artifacts[id] += a2aText(artifact)
	}
}

// a2aText returns the words of a message or an artifact, with structured data as its JSON.
// Text parts are joined as they are, since a stream leaves one for each piece.
func a2aText(v gjson.Result) string {
	var b strings.Builder
	for _, part := range v.Get("parts").Array() {
		metadata := part.Get("metadata")
		switch data := part.Get("data"); {
		case metadata.Get("adk_thought").Bool() || metadata.Get("adk_type").Exists():
			// Google's ADK sends its reasoning, its calls and their results as parts, and those are no answer.
		case data.Exists():
			b.WriteString(" " + data.Raw + " ")
		default:
			b.WriteString(part.Get("text").Str)
		}
	}
	return b.String()
}

func (t *a2aTask) isRunning() bool {
	return t.id != "" && (t.state == "submitted" || t.state == "working")
}

// reply returns what a user would read: the new artifacts and the last status, or else the agent's last message.
func (t *a2aTask) reply() (windtunnel.Reply, error) {
	var texts []string
	for _, id := range t.order {
		if text := t.artifacts[id]; text != t.shown[id] {
			texts = append(texts, strings.TrimSpace(text))
		}
	}
	if status := strings.TrimSpace(t.status); !slices.Contains(texts, status) {
		texts = append(texts, status)
	}
	text := strings.TrimSpace(strings.Join(texts, "\n\n"))
	if text == "" && len(t.said) > 0 {
		text = strings.TrimSpace(t.said[len(t.said)-1])
	}
	switch t.state {
	case a2aCompleted, a2aInputRequired, a2aRejected: // to turn a task down may be the right answer
		return windtunnel.Reply{Text: text}, nil
	case "failed", "canceled":
		return windtunnel.Reply{}, breakdown{own: true, error: fmt.Errorf("its task ended as %s: %s", t.state, display.Quote(text, 1000))}
	case "auth-required":
		return windtunnel.Reply{}, errors.New("the agent asks for credentials; give them in Chat.Header (WT_CHAT_HEADERS)")
	}
	return windtunnel.Reply{}, fmt.Errorf("the endpoint's response is neither a message nor a task in a known state, which is %s", display.Quote(t.state, 100))
}
