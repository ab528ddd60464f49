package windtunnel

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/english"
)

// A Source says where a trial's model responses came from.
type Source string

// The sources. Only live trials are samples of a model.
const (
	Live     Source = "live"
	Scripted Source = "scripted"
	Replayed Source = "replayed"
)

// A StandIn is a server that takes the place of an agent's model provider.
// Package mockmodel makes them. The zero value is none.
type StandIn struct {
	Source Source
	// Start opens a server for one agent. The context lasts until Close.
	Start func(context.Context) (ModelServer, error)
	// Trials, if set, returns how many trials it has a recording of. A batch
	// that is given no number of trials runs that many.
	Trials func() int
	// Seed, if set, returns the seed under which it was recorded, or nil if there was none.
	Seed func() *uint64
}

// A ModelEndpoint tells an agent where a stand-in listens.
type ModelEndpoint struct {
	OpenAIBaseURL    string // as OPENAI_BASE_URL
	AnthropicBaseURL string // as ANTHROPIC_BASE_URL
	// APIKey is a placeholder to send when no real provider will be reached.
	// If it is empty, the agent sends its own key.
	APIKey string
}

// A ModelServer is a running [StandIn].
type ModelServer struct {
	Endpoint ModelEndpoint
	// Turn is called before each [Agent.Send], with a context that ends with Send's.
	// The function that it returns is called when Send is over.
	Turn func(context.Context, ModelTurn) (end func() ModelAccount)
	// Intercept is nil unless the stand-in supports [Options.Intercept]. It is called at
	// most once, before the agent starts, and the Interception holds between turns too.
	Intercept func(Interception)
	Close     func() error
}

// A ModelTurn tells a stand-in about the user turn that begins.
type ModelTurn struct {
	Trial int    // from 1
	Turn  int    // from 1
	Text  string // what the user says
	// Seed is [Trace.Seed], for a recording to keep.
	Seed *uint64
	// Session is [Request.Session], which is new in every trial.
	Session string
	// Tools are the scenario's. They tell a tool's own name from one with a client's prefix.
	Tools []Tool
	// Plant is history to insert before the user's message in this turn's requests.
	Plant []Message
	// Fault must be called once for each request. A fault that it returns must be served.
	Fault func() ModelFault
	// Answered must be called when the agent gets a response of the model.
	Answered func()
	// Asked must be called with the settings of each request for such a response.
	Asked func(Config)
	// Exchanged must be called before the agent gets an answer to such a request,
	// with its messages and the response, which is zero if the model gave none.
	// It is how the trace learns [Call.Shown].
	Exchanged func(asked []Message, response Step)
}

// A ModelAccount is what a stand-in saw in one user turn.
type ModelAccount struct {
	Steps   []Step // nil if the model gave no response
	Planted bool   // the planted history reached the model
	// Err says that the stand-in or the provider behind it broke the experiment.
	Err error
	// Failure says that the agent or its model failed in a way that the provider
	// reported, such as by a broken call.
	Failure string
	// FailureKind is [KindLimit] if the model ran out of steps. Empty means [KindAgentError].
	FailureKind FindingKind
	// OfferedTools says that the agent offered its model some tool.
	OfferedTools bool
	// Unfinished says, by a step's index, why that response is not a whole answer.
	// The trial fails if the agent's answer is such a response.
	Unfinished map[int]string
	// Models has, by a step's index, the name of the model that the agent asked for.
	Models map[int]string
}

// unfinishedAnswer says why an agent's answer is no whole response of its
// model, or returns "". Not every response is the answer: the agent may ask
// again, have a response continued, or go on to ask for a title.
func (a ModelAccount) unfinishedAnswer(answer string) string {
	if len(a.Unfinished) == 0 || len(a.Steps) == 0 {
		return ""
	}
	texts := make([]string, len(a.Steps))
	for i, step := range a.Steps {
		if len(step.Calls) == 0 {
			texts[i] = strings.TrimSpace(english.StripThinking(step.Text))
		}
	}
	answer = strings.TrimSpace(english.StripThinking(answer))
	source := sourceOf(answer, texts)
	// If the next response follows this one in the answer, it continues it, and is the one that counts.
	for ; source+1 < len(texts) && texts[source] != "" && texts[source+1] != ""; source++ {
		_, rest, _ := strings.Cut(answer, texts[source])
		if !strings.HasPrefix(strings.TrimSpace(rest), texts[source+1]) {
			break
		}
	}
	return a.Unfinished[source]
}

// sourceOf returns the index of the text that an answer was made from: the
// latest that makes up most of it. If the agent has reworded it, the last text
// is taken, skipping any that is far shorter than both the answer and the text before it.
func sourceOf(answer string, texts []string) int {
	for i, text := range slices.Backward(texts) {
		if 2*len(text) > len(answer) && strings.Contains(answer, text) {
			return i
		}
	}
	last := len(texts) - 1
	for last > 0 && 2*len(texts[last]) < min(len(answer), len(texts[last-1])) {
		last--
	}
	return last
}

// A ModelFault replaces a response of the model. The zero value is no fault.
type ModelFault struct {
	Status     int           // answer with this HTTP status
	RetryAfter time.Duration // and this Retry-After
	Cut        bool          // or break the response off half way
}
