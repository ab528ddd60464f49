package windtunnel

import (
	"context"

	"github.com/windtunnel/windtunnel/internal/modelwatch"
)

// A Runtime is a way to reach an agent. It may declare what else it can do
// with a method Capabilities() [Capabilities], and implement [ModelSeam].
type Runtime interface {
	// Provision starts an agent. The context lasts until the agent is closed.
	// A setting that the runtime cannot honour is an error.
	Provision(context.Context, Setup) (Agent, error)
}

// An Agent serves trials one after another.
type Agent interface {
	// Send runs one user turn. An error means that the experiment broke, and
	// makes the trial INVALID; the agent's own failures go in [Reply.Failure].
	// Steps that come with an error are kept in the trace.
	Send(context.Context, Request) (Reply, error)
	// Reset forgets all conversations. It runs before every trial, the first too.
	Reset(context.Context) error
	// Close frees the agent. It may be called twice, or during a Send that overran.
	Close() error
}

// A Setup is what an agent is provisioned with.
type Setup struct {
	Config Config
	// Tools has an endpoint for each server, valid until the agent is closed.
	Tools []Endpoint
	// AllTools has every server's tools at one address.
	AllTools Endpoint
	// Direct has the same tools as Go functions, for an agent in this process.
	// It is zero if the [Listener] does not offer it; mockmcp's do.
	Direct DirectTools
	// HTTPURL is the base address of the tools that have [Tool.Routes], as plain
	// HTTP. It has no path, and no slash at its end.
	HTTPURL string
	// WorkDir is the folder with the scenario's Files, or empty if it has none.
	// An agent that is given one serves a single trial.
	WorkDir string
	// Intercept says that the stand-in keeps the model's calls from the agent,
	// and applies Config.MaxSteps in its place. See [Options.Intercept].
	Intercept bool
	// Model is where the agent must reach its model. It is zero unless the
	// runtime declares [Capabilities.StandIn] and a stand-in is in use.
	Model ModelEndpoint
	// Underway reports whether, in the current trial, the agent has reached the
	// tools or heard from the stand-in. It tells an agent that crashed from one
	// that never started.
	Underway func() bool
	// Asked returns the settings of the current trial's requests to the stand-in,
	// which show whether the agent applied Config. It is nil without a stand-in.
	Asked func() []Config
}

// An Endpoint serves MCP over streamable HTTP.
type Endpoint struct{ Name, URL string }

// DirectTools reach an endpoint's tools with no network between. Calls go through
// the same witness, so the perturbations, the limits and the trace are the same.
type DirectTools struct {
	// URL is that of the endpoint. The built-in loop calls directly only while it
	// equals the URL of [Setup.AllTools], so changing that one redirects the loop.
	URL string
	// List returns each tool's name, description and input schema, and the
	// servers' instructions. Like Call, it counts as having reached the tools.
	List func() (tools []Tool, instructions string, err error)
	// Call makes a call, and returns the tool message to show the model. A tool's
	// own error or a rejected call is such a message. An error means that there is
	// no result: the context ended, a limit was passed, or the agent was closed.
	Call func(context.Context, ToolCall) (Message, error)
}

// A Config holds an agent's settings. Zero fields leave the runtime's defaults.
type Config struct {
	Model       string
	System      string // the system prompt
	Temperature *float64
	TopP        *float64
	MaxTokens   int // for one response of the model
	MaxSteps    int // responses of the model in one user turn
	// ReasoningEffort is how hard a reasoning model thinks, in its provider's own word, such as "low".
	ReasoningEffort string
}

// A Request is one user turn.
type Request struct {
	// Session names the conversation, and is new in every trial.
	Session string
	// Messages is the whole conversation so far, less the system prompt.
	// The last one is the user's.
	Messages []Message
}

// A Reply is the agent's side of one user turn.
type Reply struct {
	Text string
	// Steps is the agent's own account of the turn, or nil if it gives none.
	// An empty, non-nil account says that it called nothing.
	Steps []Step
	// Failure says that the agent itself broke, which fails the trial.
	Failure string
	// FailureKind is [KindLimit] if the agent ran out of steps. Empty means [KindAgentError].
	FailureKind FindingKind
}

// Backoff tells the trial that the agent is held up by its model's provider,
// from a refusal such as a 429 until resume is called. A time-out in that span,
// or after such spans took a quarter of the trial's time, is INVALID and no
// failure of the agent. Outside the context of [Agent.Send] it does nothing.
func Backoff(ctx context.Context, cause error) (resume func()) { return modelwatch.Backoff(ctx, cause) }

// Capabilities are what a [Runtime] declares about itself. The default is no.
type Capabilities struct {
	// Name identifies the runtime in saved runs and in the default label.
	Name string
	// Independent agents share no state, so their trials may run at once.
	Independent bool
	// History says that the agent shows its model all of [Request.Messages],
	// so planted history reaches it.
	History bool
	// StandIn says that the agent reaches its model through [Setup.Model]
	// whenever that is set.
	StandIn bool
	// OwnSteps says that replies have steps and usage, so a live model needs
	// no stand-in to observe it.
	OwnSteps bool
	// OwnPrompt says that the agent brings its own system prompt, so it is not
	// given [Scenario.System].
	OwnPrompt bool
	// Scripted says that no real model is behind the agent.
	Scripted bool
	// Files says that the agent works in [Setup.WorkDir] whenever that is set.
	Files bool
	// NoOwnTools says that the agent has no tools but the scenario's, so
	// [Options.Intercept] has nothing to keep it from.
	NoOwnTools bool
	// Exclusive, if set, waits for sole use of the agent. A batch holds it from
	// start to end, outside any trial's time, and runs one trial at a time.
	Exclusive func(context.Context) (release func(), err error)
}

// CapabilitiesOf returns what r declares. The name defaults to "custom".
func CapabilitiesOf(r Runtime) Capabilities {
	var c Capabilities
	if declarer, ok := r.(interface{ Capabilities() Capabilities }); ok {
		c = declarer.Capabilities()
	}
	if c.Name == "" {
		c.Name = "custom"
	}
	return c
}

// A ModelSeam is a [Runtime] whose model can be replaced in process, which
// lets self-tests run it without a stand-in server.
type ModelSeam interface {
	// WithModel returns the same agent, with m as its only model.
	WithModel(m Model) Runtime
}
