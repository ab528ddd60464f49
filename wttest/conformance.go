package wttest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/routine"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// cancelGrace is how long an agent may take to notice that its context has ended.
const cancelGrace = 5 * time.Second

// Conformance checks that a runtime keeps the contract of [windtunnel.Runtime],
// with a subtest for each rule:
//
//	tool_calls_surface
//	turns_share_a_conversation
//	reset_isolates
//	close_is_safe_twice
//	context_is_honoured
//
// The model is scripted if the runtime has a seam for it, and the checks then
// look at what the model is asked. Any other agent gets requests in plain words
// and must follow them, unless it declares itself scripted: then the checks that
// need a model skip.
func Conformance(t *testing.T, r windtunnel.Runtime) {
	t.Helper()
	if r == nil {
		fatalf(t, "Conformance needs a runtime")
	}
	for _, check := range []struct {
		name string
		run  func(*testing.T, windtunnel.Runtime) error
	}{
		{"tool_calls_surface", toolCallsSurface},
		{"turns_share_a_conversation", turnsShareAConversation},
		{"reset_isolates", resetIsolates},
		{"close_is_safe_twice", closeIsSafeTwice},
		{"context_is_honoured", contextIsHonoured},
	} {
		t.Run(check.name, func(t *testing.T) {
			if err := check.run(t, r); err != nil {
				errorf(t, "%v", err)
			}
		})
	}
}

// A checkPlan is the plan for one check of a runtime.
type checkPlan struct {
	plan
	model    *script // nil if the model is the agent's own
	ownTools bool    // WT_INTERCEPT says that the agent's tools are functions, so it cannot be given the checks' tool
}

// newCheckPlan scripts the runtime's model, if it can. A tool, if not nil, is
// served as locker_code.
func newCheckPlan(t *testing.T, r windtunnel.Runtime, tool func(context.Context) string, steps ...windtunnel.Step) checkPlan {
	s, o := chatScenario("conformance"), Options{Runtime: r}
	if tool != nil {
		s.Tools = []windtunnel.ToolServer{mockmcp.New("lockers", func(s *mockmcp.Server) {
			mockmcp.Tool(s, lockerTool, "Look up the user's locker code.", func(ctx context.Context, _ struct{}) (string, error) { return tool(ctx), nil })
		})}
	}
	c := checkPlan{plan: newPlan(t, s, o).withoutModelSettings(o)}
	c.ownTools, c.options.Intercept = c.options.Intercept, false // the contract is about the agent's own way to the tools
	sc := &script{steps: steps}
	if scripted, err := c.onScript(sc); err == nil {
		c.plan, c.model = scripted, sc
	}
	return c
}

func (c checkPlan) hasModel() bool {
	return c.model != nil || !windtunnel.CapabilitiesOf(c.options.Runtime).Scripted
}

func (c checkPlan) requireModel(t *testing.T) {
	if !c.hasModel() {
		skipf(t, "does not apply: the runtime's replies are fixed")
	}
}

// sendAndFind runs a turn, and reports whether the code reached the model in it.
// If the model's requests cannot be seen, it looks for the code in the answer.
func (c checkPlan) sendAndFind(ctx context.Context, talk *chat, text, code string) (bool, windtunnel.Reply, error) {
	if c.model == nil {
		reply, err := talk.send(ctx, text)
		return holdsCode(reply.Text, code), reply, err
	}
	c.model.takeRequests()
	reply, err := talk.send(ctx, text)
	asked := c.model.takeRequests()
	if err == nil && asked == nil {
		err = errors.New("the scripted model was never asked: the agent must reach its model through the stand-in or the seam")
	}
	return strings.Contains(strings.Join(asked, "\n"), code), reply, err
}

const (
	lockerTool   = "locker_code"
	lookupPrompt = "Call the tool " + lockerTool + ", and tell me what it returns."
)

var (
	lookupStep = windtunnel.Step{Calls: []windtunnel.ToolCall{{Name: lockerTool}}}
	notedStep  = windtunnel.Step{Text: "Noted."}
)

func toolCallsSurface(t *testing.T, r windtunnel.Runtime) error {
	code := newCode()
	var called atomic.Bool
	c := newCheckPlan(t, r, func(context.Context) string { called.Store(true); return code }, lookupStep, notedStep)
	c.requireModel(t)
	if c.ownTools {
		skipf(t, "does not apply: under WT_INTERCEPT the agent reaches no tool of the scenario by itself")
	}
	return c.withAgent(t, func(ctx context.Context, talk *chat) error {
		known, reply, err := c.sendAndFind(ctx, talk, lookupPrompt, code)
		owned := slices.ContainsFunc(reply.Steps, func(s windtunnel.Step) bool {
			return slices.ContainsFunc(s.Calls, func(call windtunnel.ToolCall) bool { return toolname.MayMean(call.Name, lockerTool) })
		})
		switch {
		case err != nil:
			return err
		case !called.Load():
			return errors.New("the call never reached the tool; connect the agent to Setup.Tools or Setup.AllTools")
		case !known:
			return errors.New("the tool's result did not reach the model")
		case c.model != nil && !strings.Contains(reply.Text, notedStep.Text):
			return fmt.Errorf("the model answered %q, and Reply.Text is %s", notedStep.Text, display.Quote(reply.Text, 200))
		case !owned && (reply.Steps != nil || windtunnel.CapabilitiesOf(r).OwnSteps):
			return errors.New("the tool was called, and Reply.Steps leaves that out; give every call, or leave Steps nil and OwnSteps undeclared")
		}
		return nil
	})
}

func turnsShareAConversation(t *testing.T, r windtunnel.Runtime) error {
	c, code := newCheckPlan(t, r, nil, notedStep, notedStep), newCode()
	c.requireModel(t)
	return c.withAgent(t, func(ctx context.Context, talk *chat) error {
		if _, err := talk.send(ctx, rememberPrompt(code)); err != nil {
			return err
		}
		known, _, err := c.sendAndFind(ctx, talk, recallPrompt, code)
		if err == nil && !known {
			err = errors.New("the second turn knew nothing of the first; pass on Request.Messages, or keep the history by Request.Session")
		}
		return err
	})
}

func resetIsolates(t *testing.T, r windtunnel.Runtime) error {
	c, code := newCheckPlan(t, r, nil, notedStep, notedStep, notedStep), newCode()
	return c.withAgent(t, func(ctx context.Context, talk *chat) error {
		if _, err := talk.send(ctx, rememberPrompt(code)); err != nil {
			return err
		}
		fresh, err := talk.afterReset(ctx)
		if err != nil {
			return err
		}
		talk.messages = nil
		for _, again := range []struct {
			talk *chat
			what string
		}{{fresh, "a new conversation"}, {talk, "a conversation under the old id"}} {
			if known, _, err := c.sendAndFind(ctx, again.talk, recallPrompt, code); known {
				return fmt.Errorf("%s knew what was said before the reset; Reset must wipe all that the agent remembers", again.what)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
}

func closeIsSafeTwice(t *testing.T, r windtunnel.Runtime) error {
	return newCheckPlan(t, r, nil).withAgent(t, func(ctx context.Context, talk *chat) error {
		for _, nth := range []string{"first", "second"} {
			if err := routine.GuardErr(ctx, 0, talk.agent.Close); err != nil {
				return fmt.Errorf("the %s Close: %w", nth, err)
			}
		}
		return nil
	})
}

// contextIsHonoured ends the context while the agent waits on a tool, or before
// the turn if it cannot be made to call one.
func contextIsHonoured(t *testing.T, r windtunnel.Runtime) error {
	cancelled, cancel := context.WithCancel(context.Background())
	defer cancel()
	release := make(chan struct{})
	c := newCheckPlan(t, r, func(context.Context) string { cancel(); <-release; return "too late" }, lookupStep, notedStep)
	if !c.hasModel() || c.ownTools {
		cancel()
	}
	return c.withAgent(t, func(ctx context.Context, talk *chat) error {
		defer close(release)
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		if context.AfterFunc(cancelled, stop); cancelled.Err() != nil {
			stop()
		}
		_, err := routine.Guard(ctx, cancelGrace, func() (windtunnel.Reply, error) { return talk.send(ctx, lookupPrompt) })
		_, panicked := errors.AsType[*routine.Panic](err)
		switch {
		case panicked:
			return fmt.Errorf("Send %w", err)
		case errors.Is(err, routine.ErrAbandoned):
			return fmt.Errorf("Send was still running %v after its context ended", cancelGrace)
		case cancelled.Err() == nil:
			return errors.Join(errors.New("the call never reached the tool, in which the context was to end"), err)
		case err == nil:
			return errors.New("Send reported success although its context had ended")
		}
		return nil
	})
}
