package goagent_test

import (
	"cmp"
	"context"
	"errors"
	"os"
	"testing"

	"github.com/windtunnel/windtunnel/examples/billing"
	"github.com/windtunnel/windtunnel/examples/goagent"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/wttest"
)

// agent is all the glue: it points the agent at the trial's tools, and at the
// stand-in, which sees the agent's steps and can script, record or replay its model.
var agent = runtimes.Func(func(ctx context.Context, setup windtunnel.Setup, request windtunnel.Request) (windtunnel.Reply, error) {
	if setup.Config != (windtunnel.Config{Model: setup.Config.Model}) {
		return windtunnel.Reply{}, errors.New("this agent takes no setting but the model")
	}
	a := goagent.Agent{
		BaseURL:  setup.Model.OpenAIBaseURL,
		APIKey:   cmp.Or(setup.Model.APIKey, os.Getenv("OPENAI_API_KEY")),
		Model:    cmp.Or(setup.Config.Model, "default"),
		ToolsURL: setup.AllTools.URL,
	}
	var conversation []goagent.Message
	for _, m := range request.Messages {
		if m.Role != "tool" && len(m.ToolCalls) == 0 { // this agent keeps only what was said
			conversation = append(conversation, goagent.Message{Role: m.Role, Content: m.Content})
		}
	}
	answer, err := a.Answer(ctx, conversation)
	if errors.Is(err, goagent.ErrNoAnswer) {
		return windtunnel.Reply{Failure: err.Error()}, nil
	}
	return windtunnel.Reply{Text: answer}, err
}, runtimes.Named("goagent"), runtimes.WithStandIn(), runtimes.WithOwnPrompt(), runtimes.Independent())

// The agent talks to the model that WT_MODEL and OPENAI_BASE_URL name. With none
// its model is scripted, so the test needs no key.
func TestInvoiceStatus(t *testing.T) {
	o := wttest.Options{Runtime: agent}
	if os.Getenv("WT_MODEL") == "" {
		t.Log("WT_MODEL is not set, so the model is scripted: this tests the agent's loop, and no model")
		o.StandIn = mockmodel.Script(billing.GoodSteps...)
	}
	wttest.Run(t, billing.InvoiceStatus, o)
}

func TestInvoiceStatusGate(t *testing.T) {
	wttest.SelfTest(t, billing.InvoiceStatus, wttest.Options{Runtime: agent})
}

func TestGlue(t *testing.T) { wttest.Conformance(t, agent) }
