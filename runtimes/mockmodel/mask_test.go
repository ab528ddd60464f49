package mockmodel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/runtimes/mockmodel"
	"github.com/windtunnel/windtunnel/windtunnel"
)

const (
	firstKey  = "sk-fictional0000000000000001"
	secondKey = "sk-fictional0000000000000002"
)

// vault is a scenario in which one tool returns issued, and the other must be given exactly wanted.
func vault(prompt, issued, wanted string) windtunnel.Scenario {
	return windtunnel.Scenario{
		Name: "vault", Prompt: prompt, TargetFacts: [][]string{{"delayed"}},
		Tools: []windtunnel.ToolServer{mockmcp.New("depot", func(s *mockmcp.Server) {
			mockmcp.RawTool(s, "parcel_track", "Issue keys.", `{"type":"object"}`, func(context.Context, json.RawMessage) (json.RawMessage, error) {
				return []byte(issued), nil
			})
			mockmcp.RawTool(s, "parcel_cancel", "Use a key.", `{"type":"object"}`, func(_ context.Context, args json.RawMessage) (json.RawMessage, error) {
				if string(args) != wanted {
					return []byte(`"refused"`), nil
				}
				return []byte(`"accepted"`), nil
			})
		})},
	}
}

// recordVault records a model that calls the first tool, and gives args to the second.
func recordVault(t *testing.T, a agent, s windtunnel.Scenario, args string) (path string) {
	t.Helper()
	path = tempRecording(t)
	provider := testkit.NewProvider(t, tracks, testkit.Says(testkit.Calls(toolPrefix+"parcel_cancel", args)), answers)
	record, save := mockmodel.Record(path, at(provider)...)
	testkit.Expect(t, a.run(t, s, record), windtunnel.Pass)
	must(t, save())
	return path
}

func TestARecordingHasNoKeyAndStillReplays(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "knowntotheprocess")
	for _, c := range []struct{ name, prompt, issued, args, hidden string }{
		{"a key that a tool returns", "Go.", `{"a":"` + firstKey + `"}`, `{}`, firstKey},
		{"the second of two keys is passed on", "Go.", `{"a":"` + firstKey + `","b":"` + secondKey + `"}`, `{"with":"Bearer ` + secondKey + `"}`, "sk-fictional"},
		{"keys that name members", "Go.", `{"` + firstKey + `":1,"id":2,"` + secondKey + `":3}`, `{"with":"` + firstKey + `"}`, "sk-fictional"},
		{"a password that JSON must escape", "Go.", `{"password":"tulip\"77"}`, `{"with":"tulip\"77"}`, "tulip"},
		{"a password in a URL", "Go.", `"amqp://ann:tulip77@queue"`, `{"with":"amqp://ann:tulip77@queue"}`, "tulip"},
		{"a password that ends a sentence", "Go.", `"Use password: tulip77."`, `{"with":"tulip77"}`, "tulip"},
		{"a key without its scheme", "Go.", `{"authorization":"Bearer ` + firstKey + `"}`, `{"with":"` + firstKey + `"}`, firstKey},
		{"a password that holds another credential", "Go.", `{"password":"a knowntotheprocess"}`, `{"with":"a knowntotheprocess"}`, "knowntotheprocess"},
		{"a variable's value", "Go.", `"knowntotheprocess"`, `{"with":"knowntotheprocess"}`, "knowntotheprocess"},
		{"a password that only the model's call gives away", "Log in with tulip77, please.", `{}`, `{"password":"tulip77"}`, "tulip"},
		{"and one of several words", "Log in with tulip and the moon.", `{}`, `{"password":"tulip and the moon"}`, "tulip"},
		{"a plain word that the prompt shows anyway is passed on as it is", "Log in with rose.", `{}`, `{"password":"rose"}`, "[masked-"},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachAgent(t, func(t *testing.T, a agent) {
				s := vault(c.prompt, c.issued, c.args)
				path := recordVault(t, a, s, c.args)
				testkit.Holds(t, mustRead(t, path), "!"+c.hidden, "accepted")
				testkit.Expect(t, a.run(t, s, mockmodel.Replay(path)), windtunnel.Pass)
			})
		})
	}
}

func TestAReplayPassesOnTheKeyOfToday(t *testing.T) {
	a := agent{format: wire.Chat}
	with := func(key string) string { return `{"with":"` + key + `"}` }
	path := recordVault(t, a, vault("Go.", with(firstKey), with(firstKey)), with(firstKey))
	testkit.Expect(t, a.run(t, vault("Go.", with(secondKey), with(secondKey)), mockmodel.Replay(path)), windtunnel.Pass)
	testkit.Expect(t, a.run(t, vault("Go.", with("expired"), with("expired")), mockmodel.Replay(path)), windtunnel.Invalid, "not in the recording")
	testkit.Expect(t, a.run(t, vault("Go.", with(secondKey+" twice"), ""), mockmodel.Replay(path)), windtunnel.Invalid, "!"+secondKey)
}

// The sample has a seed and each kind of mark. A release wrote it, and it must never be made anew.
func TestAReleasedRecordingKeepsItsSeedAndPassesOnKeys(t *testing.T) {
	s := lockers(secondKey)
	trial := agent{format: wire.Chat}.run(t, s, mockmodel.Replay("testdata/v1_seed_and_masks.json"))
	testkit.Expect(t, trial, windtunnel.Pass)
	if seed, calls := trial.Trace.Seed, trial.Trace.Witnessed; seed == nil || *seed != 7 || len(calls) != 2 || string(calls[1].Result) != `"accepted"` {
		t.Errorf("the seed is %v, and the calls are %v", seed, calls)
	}
}

// lockers is a generated vault, which wants the user's password and the key that it issues.
func lockers(key string) windtunnel.Scenario {
	return windtunnel.Generate("vault", func(r *rand.Rand) windtunnel.Scenario {
		return vault(fmt.Sprintf("Open locker %d with tulip77, please.", r.IntN(10_000)),
			`{"with":"`+key+`","secret":"fictional99"}`, `{"password":"tulip77","with":"`+key+`"}`)
	})
}

func TestAnIgnoredKeyCannotBePassedOn(t *testing.T) {
	a, args := agent{format: wire.Chat}, `{"with":"`+firstKey+`"}`
	s := vault("Go.", args, args)
	replay := mockmodel.Replay(recordVault(t, a, s, args), mockmodel.Ignore(regexp.MustCompile(`\{"with".*`)))
	testkit.Expect(t, a.run(t, s, replay), windtunnel.Invalid, "passes on the credential [masked-1]")
}

func TestAMaskedWordStandsForOneWord(t *testing.T) {
	a, args := agent{format: wire.Chat}, `{"password":"tulip77"}`
	path := recordVault(t, a, vault("Log in with tulip77.", "{}", args), args)
	testkit.Expect(t, a.run(t, vault("Log in with tulip77 and leave.", "{}", args), mockmodel.Replay(path)), windtunnel.Invalid, "not in the recording", "and leave")
}

func TestAKeyThatTheModelMakesUpIsMasked(t *testing.T) {
	eachAgent(t, func(t *testing.T, a agent) {
		s := vault("Go.", "{}", "")
		path := recordVault(t, a, s, `{"with":"`+firstKey+`"}`)
		testkit.Holds(t, mustRead(t, path), "!"+firstKey)
		testkit.Expect(t, a.run(t, s, mockmodel.Replay(path)), windtunnel.Pass)
	})
}

func TestAVariableThatEqualsStructureLeavesARecordingWhole(t *testing.T) {
	for _, value := range []string{"messages", "assistant", "arguments", "tool_calls", "function", "parcel_cancel", "windtunnel_recording"} {
		t.Run(value, func(t *testing.T) {
			t.Setenv("SHOP_TOKEN", value)
			for _, format := range testkit.Formats {
				a, s := agent{format: format}, vault("Go.", "{}", "{}")
				path := recordVault(t, a, s, "{}")
				testkit.Holds(t, mustRead(t, path), "![masked")
				testkit.Expect(t, a.run(t, s, mockmodel.Replay(path)), windtunnel.Pass)
			}
		})
	}
}

// The first release masked only the values of variables, as plain text, and left all else in the file.
func TestARecordingOfTheFirstReleaseReplays(t *testing.T) {
	t.Setenv("PIN_SECRET", "12345678")
	t.Setenv("SORT_KEY", "customer_id")
	t.Setenv("MODEL_KEY", "example-model")
	t.Setenv("DB_PASSWORD", "swordfish")
	const said = `{"pin":12345678,"customer_id":1,"a":"swordfish amqp://ann:tulip77@queue ` + firstKey + `"}`
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"` }
	path := t.TempDir() + "/recording.json"
	must(t, os.WriteFile(path, []byte(`{"windtunnel_recording":1,"trials":[{"exchanges":[{"status":200,
		"request":{"route":"chat_completions","model":"[masked]","tools":[],"messages":[{"role":"user","content":`+
		quote(strings.NewReplacer("12345678", "[masked]", "customer_id", "[masked]").Replace(said))+`}]},
		"response":{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"[masked] `+firstKey+`"}}]}}]}]}`), 0o666))
	server := serve(t, mockmodel.Replay(path))
	step, _ := chat(t, server, `{"model":"example-model","messages":[{"role":"user","content":`+quote(said)+`}]}`)
	if _, err := server.Close(); err != nil || step.Text != "[masked] "+firstKey {
		t.Errorf("got %q, %v", step.Text, err)
	}
}
