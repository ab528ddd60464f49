package clients

import (
	"fmt"
	"slices"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestA2AServers(t *testing.T) {
	setUp(t)
	for _, server := range []struct{ protocol, line string }{
		{"1.0", python + "python/a2a_service.py"},
		{"0.3", langchain + "langchain/a2a_service.py"},
	} {
		for _, stream := range []bool{false, true} {
			agent := runtimes.HTTPChat(runtimes.Chat{URL: "/", Format: "a2a", Stream: stream}, runtimes.Service(server.line))
			t.Run(fmt.Sprintf("%s,stream=%t", server.protocol, stream), func(t *testing.T) {
				t.Run("a task goes on after a question, and the next has its context", func(t *testing.T) {
					expectMarks(t, "new_task", "new_task")
					startModel(t)
					s := asks(twinDepot, []string{"Where is my parcel?", "It is parcel 7.", "And parcel 8?"}, "delayed", "delivered")
					trial := intercepted(t, agent, s, mockmodel.PassThrough())
					testkit.Expect(t, trial, windtunnel.Pass)
					expectCalls(t, trial.Trace, "parcel_track", "parcel_track")
					const first = "The depot says:\n" + `{"status":"delayed"}`
					if got, want := trial.Trace.Answers(), []string{"Which parcel?", first, first + "\n" + `{"status":"delivered"}`}; !slices.Equal(got, want) {
						t.Errorf("the answers are %q, want %q", got, want)
					}
				})
				t.Run("a failed task is the agent's failure", func(t *testing.T) {
					expectMarks(t, "new_task", "parcel_cancel")
					startModel(t)
					s := asks(twinDepot, []string{"Please cancel parcel 7."}, "cancelled")
					s.ExternalTools = []string{"parcel_cancel"}
					testkit.Expect(t, intercepted(t, agent, s, mockmodel.PassThrough()), windtunnel.Fail, "its task ended as failed", "the ledger is offline")
				})
			})
		}
	}
}

func TestAChatServiceUnderUvicornServesSeveralTrials(t *testing.T) {
	setUp(t)
	startModel(t)
	agent := runtimes.HTTPChat(runtimes.Chat{URL: "/v1"}, runtimes.Service(python+"-m uvicorn python.chat_service:app --port $PORT"))
	s := asks(mockDepot("parcel_track"), []string{"Where is parcel 7?", "And parcel 8?"}, "delayed", "delivered")
	batch := testkit.Run(t, s, windtunnel.Options{Runtime: agent, StandIn: mockmodel.PassThrough(), Trials: 2, Parallel: 1})
	if len(batch.Trials) != 2 {
		t.Fatalf("%d trials ran, want 2: %s", len(batch.Trials), batch.Broken)
	}
	for _, trial := range batch.Trials {
		testkit.Expect(t, trial, windtunnel.Pass)
		expectCalls(t, trial.Trace, "parcel_track", "parcel_track")
	}
	if first, second := batch.Trials[0].Trace.Answer(), batch.Trials[1].Trace.Answer(); first != second {
		t.Errorf("the second trial is no new conversation: it answers %q, and the first %q", second, first)
	}
}
