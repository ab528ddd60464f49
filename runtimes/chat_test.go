package runtimes_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// chatTrial has an endpoint tell the user that a parcel is delayed, in the last of some turns.
func chatTrial(t *testing.T, chat runtimes.Chat, cfg windtunnel.Config, turns ...string) windtunnel.Trial {
	t.Helper()
	s := windtunnel.Scenario{Name: "chat", System: "Unsent.", UserTurns: append(turns, "Where is it?"), TargetFacts: [][]string{{"delayed"}}}
	return testkit.Run(t, s, windtunnel.Options{Runtime: runtimes.HTTPChat(chat), Config: cfg}).Trials[0]
}

func TestChatInOpenAIsFormats(t *testing.T) {
	for _, format := range []*wire.Format{wire.Chat, wire.Responses} {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprint(format.Name, stream), func(t *testing.T) {
				p := testkit.NewProvider(t, testkit.Says(windtunnel.Step{Text: "Hello."}), testkit.Says(testkit.Answer))
				trial := chatTrial(t, runtimes.Chat{URL: p.URL, Format: format.Name, Stream: stream}, windtunnel.Config{Model: "desk", Temperature: new(0.5)}, "Hi.")
				testkit.Expect(t, trial, windtunnel.Pass)
				asked := p.Requests()[1]
				if got := testkit.Transcript(asked.Messages); got != "user: Hi.\nassistant: Hello.\nuser: Where is it?" || asked.Stream != stream || asked.URL != "/v1"+format.Path {
					t.Errorf("it was sent %s at %s", asked.Body, asked.URL)
				}
				testkit.Holds(t, asked.Body, `"model":"desk"`, `"temperature":0.5`)
				if bill := trial.Trace.Bill; trial.Trace.Accounted || len(bill) != 2 || bill[1].Usage != testkit.Answer.Usage {
					t.Errorf("accounted: %v, and the bill is %+v", trial.Trace.Accounted, bill)
				}
			})
		}
	}
}

func TestChatTakesItsSettingsFromTheEnvironment(t *testing.T) {
	const token = "fictional-token-4471"
	p := testkit.NewProvider(t, testkit.Raw(http.StatusUnauthorized, `{"detail":"bad token `+token+`"}`))
	for name, value := range map[string]string{
		"WT_CHAT_URL": p.URL + "/threads/{session}/responses", "WT_CHAT_FORMAT": "responses", "WT_CHAT_STREAM": "1", "WT_CHAT_MODEL": "desk",
		"WT_CHAT_HEADERS": "X-Desk: v1 " + token + " ts=1\r\n\nx-thread:{session}",
	} {
		t.Setenv(name, value)
	}
	testkit.Expect(t, chatTrial(t, runtimes.Chat{}, windtunnel.Config{}), windtunnel.Invalid, "HTTP 401")
	asked := p.Requests()[0]
	session := gjson.Get(asked.Body, "user").Str
	if asked.URL != "/threads/"+session+"/responses" || asked.Header.Get("X-Thread") != session || asked.Header.Get("X-Desk") != "v1 "+token+" ts=1" || !asked.Stream || asked.Model != "desk" {
		t.Errorf("it was sent %+v", asked)
	}
	testkit.Holds(t, secret.Mask("bad token "+token), "!"+token)

	chatTrial(t, runtimes.Chat{URL: p.URL}, windtunnel.Config{})
	if other := p.Requests()[1]; other.Header.Get("X-Desk") != "" || other.Format != wire.Chat {
		t.Errorf("an agent that Go describes was sent %+v", other)
	}
	t.Setenv("WT_CHAT_HEADERS", "Bearer "+token)
	testkit.Expect(t, chatTrial(t, runtimes.Chat{}, windtunnel.Config{}), windtunnel.Invalid, "line 1 of WT_CHAT_HEADERS", "!"+token)
}

func TestChatWithAnyJSONAPI(t *testing.T) {
	p := testkit.NewProvider(t, testkit.Raw(http.StatusCreated, `{"said":"It is delayed."}`), testkit.Raw(http.StatusOK, "<html>"))
	chat := runtimes.Chat{
		URL:     p.URL + "/ask",
		Request: func(r windtunnel.Request) any { return map[string]string{"q": r.Messages[len(r.Messages)-1].Content} },
		Answer: func(body []byte) (string, error) {
			var response struct{ Said string }
			err := json.Unmarshal(body, &response)
			return response.Said, err
		},
	}
	testkit.Expect(t, chatTrial(t, chat, windtunnel.Config{}), windtunnel.Pass)
	testkit.Holds(t, p.Requests()[0].Body, `{"q":"Where is it?"}`)
	testkit.Expect(t, chatTrial(t, chat, windtunnel.Config{}), windtunnel.Invalid, `could not read "<html>"`)
	testkit.Expect(t, chatTrial(t, chat, windtunnel.Config{Model: "small"}), windtunnel.Invalid, "cannot honour Config.Model")
	chat.Answer = func([]byte) (string, error) { return "", nil }
	testkit.Holds(t, strings.Join(chatTrial(t, chat, windtunnel.Config{}).Trace.Warnings, ""), `empty_answer: Chat.Answer found nothing in the body "<html>"`)
	chat.Answer = func([]byte) (string, error) { panic("a slip") }
	testkit.Expect(t, chatTrial(t, chat, windtunnel.Config{}), windtunnel.Invalid, "a slip")
	chat.Answer = nil
	testkit.Expect(t, chatTrial(t, chat, windtunnel.Config{}), windtunnel.Invalid, "go together")
	testkit.Expect(t, chatTrial(t, runtimes.Chat{URL: p.URL, Format: "grpc"}, windtunnel.Config{}), windtunnel.Invalid, "is not chat_completions, responses or a2a")
	testkit.Expect(t, chatTrial(t, runtimes.Chat{URL: "/ask"}, windtunnel.Config{}), windtunnel.Invalid, "with WT_SERVICE it may be just a path")
}

func TestWhoIsBlamedForARunningChatService(t *testing.T) {
	drop := func(http.ResponseWriter, testkit.Request) { panic(http.ErrAbortHandler) }
	for _, c := range []struct {
		name     string
		reply    testkit.Reply
		underway bool
		failure  string // or else it is an error
	}{
		{"a crash before it reached the tools", testkit.Raw(500, "no key"), false, ""},
		{"a crash after that", testkit.Raw(500, "KeyError"), true, "HTTP 500 Internal Server Error: KeyError"},
		{"a dropped connection", drop, true, "no answer"},
		{"a stream that breaks off", testkit.Raw(200, "data: {\"choices\":[{\"delta\":{\"content\":\"It is delayed\"}}]}\n\n"), true, "broke off"},
		{"an answer that was cut off", testkit.Raw(200, `{"choices":[{"message":{"content":"It is"},"finish_reason":"length"}]}`), false, "cut off"},
		{"a gateway's status", testkit.Raw(503, "busy"), true, ""},
		{"another format", testkit.Raw(200, `{"answer":"It is delayed."}`), true, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := testkit.NewProvider(t, c.reply)
			agent, err := runtimes.HTTPChat(runtimes.Chat{URL: p.URL}).Provision(t.Context(), windtunnel.Setup{Underway: func() bool { return c.underway }})
			if err != nil {
				t.Fatal(err)
			}
			defer agent.Close()
			reply, err := agent.Send(t.Context(), firstTurn("Hi."))
			if (err == nil) != (c.failure != "") || !strings.Contains(reply.Failure, c.failure) || len(p.Requests()) != 1 {
				t.Errorf("the error is %v, the failure %q, and there were %d requests", err, reply.Failure, len(p.Requests()))
			}
		})
	}
}

// serveA2A answers each request with the next reply: one result, or several as a stream. A
// server of the older version knows only its methods. It also returns the requests that were taken.
func serveA2A(t *testing.T, older bool, replies ...[]string) (url string, taken *[]string) {
	var count atomic.Int64
	taken = new([]string)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.Contains(gjson.GetBytes(body, "method").Str, "/") != older {
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"Method not found"}}`)
			return
		}
		*taken = append(*taken, string(body))
		results, form := replies[count.Add(1)-1], `{"jsonrpc":"2.0","id":1,"result":%s}`
		if len(results) > 1 {
			form = "data: " + form + "\r\n\r\n"
		}
		for _, result := range results {
			fmt.Fprintf(w, form, result)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, taken
}

func TestChatOverA2A(t *testing.T) {
	const (
		working  = `{"task":{"id":"t1","contextId":"x","status":{"state":"TASK_STATE_WORKING"}}}`
		progress = `{"statusUpdate":{"taskId":"t1","status":{"state":"TASK_STATE_WORKING","message":{"parts":[{"text":"Looking."}]}}}}`
		done     = `{"statusUpdate":{"taskId":"t1","status":{"state":"TASK_STATE_COMPLETED"}}}`
		answer   = "It is delayed."
	)
	piece := func(text string, appended bool) string {
		return fmt.Sprintf(`{"artifactUpdate":{"taskId":"t1","append":%v,"artifact":{"artifactId":"a","parts":[{"text":%q}]}}}`, appended, text)
	}
	olderTask := func(state, rest string) string {
		return fmt.Sprintf(`{"kind":"task","id":"t1","contextId":"x","status":{"state":%q}%s}`, state, rest)
	}
	for _, c := range []struct {
		name    string
		older   bool
		replies [][]string
		want    windtunnel.Verdict
		text    string // the answer of a trial that passes, or else a part of the reason
	}{
		{"a message", false, [][]string{{`{"message":{"role":"ROLE_AGENT","parts":[{"text":"It is "},{"text":"delayed."}]}}`}}, windtunnel.Pass, answer},
		{"a streamed artifact", false, [][]string{{working, progress, piece("Draft", false), piece("It is del", false), piece("ayed.", true), done}}, windtunnel.Pass, answer},
		{"a task that is still running is asked for again", false,
			[][]string{{working}, {`{"id":"t1","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"parts":[{"data":{"status":"delayed"}}]}]}`}}, windtunnel.Pass, `{"status":"delayed"}`},
		{"the last status stands in for an answer", false, [][]string{{working, progress, strings.Replace(progress, "Looking.", answer, 1), done}}, windtunnel.Pass, answer},
		{"the older version", true, [][]string{{olderTask("completed", `,"artifacts":[{"artifactId":"a","parts":[{"kind":"text","text":"It is delayed."}]}]`)}}, windtunnel.Pass, answer},
		{"the user's own words are no answer", true,
			[][]string{{olderTask("completed", `,"history":[{"role":"agent","parts":[{"text":"It is delayed."}]},{"role":"user","parts":[{"text":"It is delayed."}]}]`)}}, windtunnel.Fail, "is empty"},
		{"a failed task", true, [][]string{{olderTask("failed", "")}}, windtunnel.Fail, "its task ended as failed"},
		{"a wish for credentials", true, [][]string{{olderTask("auth-required", "")}}, windtunnel.Invalid, "WT_CHAT_HEADERS"},
		{"a result of no known kind", false, [][]string{{`{"answer":"It is delayed."}`}}, windtunnel.Invalid, "neither a message nor a task"},
	} {
		t.Run(c.name, func(t *testing.T) {
			url, _ := serveA2A(t, c.older, c.replies...)
			trial := chatTrial(t, runtimes.Chat{URL: url, Format: "a2a"}, windtunnel.Config{})
			if c.want != windtunnel.Pass {
				testkit.Expect(t, trial, c.want, c.text)
			} else if testkit.Expect(t, trial, c.want); trial.Trace.Answer() != c.text {
				t.Errorf("the answer is %q, want %q", trial.Trace.Answer(), c.text)
			}
		})
	}

	t.Run("a task that asks goes on in the next turn, and its earlier artifacts are not said again", func(t *testing.T) {
		const earlier = `{"artifactId":"a","parts":[{"text":"Hello."}]}`
		url, taken := serveA2A(t, true,
			[]string{olderTask("input-required", `,"artifacts":[`+earlier+`]`)},
			[]string{olderTask("completed", `,"artifacts":[`+earlier+`,{"artifactId":"b","parts":[{"text":"Noted."}]}]`)},
			[]string{`{"kind":"message","parts":[{"text":"It is delayed."}]}`})
		trial := chatTrial(t, runtimes.Chat{URL: url, Format: "a2a"}, windtunnel.Config{}, "Hi.", "Parcel 7.")
		if got := strings.Join(trial.Trace.Answers(), " | "); got != "Hello. | Noted. | It is delayed." {
			t.Fatalf("the answers are %s", got)
		}
		testkit.Holds(t, (*taken)[1], `"taskId":"t1"`, `"contextId":"x"`)
		testkit.Holds(t, (*taken)[2], "!taskId", `"contextId":"x"`)
	})
}
