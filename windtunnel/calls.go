package windtunnel

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/toolname"
)

// A Call is one use of a tool, as a server witnessed it or as the agent claims it.
type Call struct {
	Tool   string // the bare name
	Spelt  string // the name as the agent gave it, if that differs
	Server string // empty unless a server offers the tool
	Effect Effect
	Args   json.RawMessage
	// Result is what the agent got: a JSON string for text, nil if it is not known.
	Result  json.RawMessage
	IsError bool
	// Shown is what the agent gave its model for Result. It is nil unless a
	// stand-in saw the model ask for the call, and then saw another request.
	Shown *Shown
	// Rejected says that the call was not taken: the tool is unknown, the
	// arguments are against its schema, or no recording answered it.
	Rejected bool
	// Withheld says that the call was rejected because it was for a tool of the
	// agent's own, which [Options.Intercept] kept from running.
	Withheld bool
	// Witnessed says that a server saw the call, and Claimed that it is in the agent's account.
	Witnessed, Claimed bool
	// Fault names the perturbation that changed the result, if any.
	Fault string
	// TookEffect says that the tool's own code ran without an error, whatever
	// the agent was then told.
	TookEffect bool
	// Changes has what the call did to its server's observed state. It is empty unless the
	// server has [Toolset.TrackChanges], and if the state was too large to follow.
	Changes []StateChange
	// Overlapped says that the call arrived before an earlier one had returned.
	Overlapped bool
	Divergence *Divergence
	Time       time.Time
	Duration   time.Duration
	// Turn is the user turn and Step the model's response that made the call,
	// both counted from 1 over the trial. 0 means unknown.
	Turn, Step int
}

// DecodeArgs decodes the arguments into v. A number bound for an interface
// value becomes a [json.Number].
func (c Call) DecodeArgs(v any) error {
	if err := exactjson.Unmarshal(c.Args, v); err != nil {
		return fmt.Errorf("decoding the arguments of %s: %w", c.Tool, err)
	}
	return nil
}

// DecodeResult decodes the result into v, as [Call.DecodeArgs] does. The result
// may also be JSON that the tool returned as text.
func (c Call) DecodeResult(v any) error {
	err := exactjson.Unmarshal(c.Result, v)
	if err != nil && exactjson.Unmarshal([]byte(exactjson.Text(c.Result)), v) != nil {
		return fmt.Errorf("decoding the result of %s: %w", c.Tool, err)
	}
	return nil
}

// After reports whether c, which is listed later than earlier, can have been
// chosen with earlier's result in hand. Calls in one step were chosen together.
func (c Call) After(earlier Call) bool {
	disputed := c.Witnessed && earlier.Witnessed && c.Step < earlier.Step // the server's order wins over the account's
	if c.Step > 0 && earlier.Step > 0 && !disputed {
		return c.Step > earlier.Step
	}
	return !c.Overlapped || !c.Time.Before(earlier.Time.Add(earlier.Duration))
}

// String returns the call and its result on one line, capped and safe to log.
func (c Call) String() string {
	s := display.Line(c.Tool, 100) + " " + display.Line(string(c.Args), 200)
	switch {
	case c.Rejected:
		s += " -> rejected: "
	case c.IsError:
		s += " -> error: "
	case c.Result != nil:
		s += " -> "
	}
	s += display.Line(string(c.Result), 200)
	if c.Fault != "" {
		s += " (injected: " + display.Line(c.Fault, 100) + ")"
	}
	if !c.Witnessed {
		s += " (claimed, not witnessed)"
	}
	return s
}

// Calls returns the calls of a tool that count as made, in order, or those of
// all tools if tool is empty. For a tool that the scenario serves, they are the
// ones that its server witnessed and took, even if they then returned an error.
// For any other tool they come from the agent's account.
func (t *Trace) Calls(tool string) []Call {
	return slices.DeleteFunc(t.Attempts(tool), func(c Call) bool { return !t.counts(c) })
}

// Attempts is like [Trace.Calls], but includes calls that were rejected or only
// claimed. Use it to look for what must not happen.
func (t *Trace) Attempts(tool string) []Call {
	t.scoring.noteQuery(tool)
	return t.scoring.callsOf(t).at(tool)
}

// counts reports whether a named call counts as made.
func (t *Trace) counts(c Call) bool {
	if c.Rejected || c.Witnessed {
		return !c.Rejected
	}
	return !offers(t.Tools, c.Tool) && (c.Spelt == "" || toolname.Means(c.Spelt, c.Tool, serverNames(t.Tools)))
}

// serverNames returns the name of each tool's server, which a platform may use as its prefix.
func serverNames(tools []Tool) (names []string) {
	for _, tool := range tools {
		names = append(names, tool.Server)
	}
	return names
}

func toolNames(tools []Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}
