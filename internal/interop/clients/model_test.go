package clients

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/windtunnel"
)

var (
	parcelNumber = regexp.MustCompile(`parcel (\d+)`)
	legalName    = regexp.MustCompile(`^[\w-]{1,64}$`)
)

// startModel starts a scripted model that knows nothing by itself, and points
// both vendors' variables at it. It tracks each parcel that the user's latest
// message names, and then repeats all results that it has been shown. So an
// answer has a fact only if the client passed the tool's result on.
func startModel(t *testing.T) *testkit.Provider {
	var ids atomic.Int64
	model := testkit.NewProvider(t, func(w http.ResponseWriter, r testkit.Request) {
		if r.Format == nil {
			testkit.Raw(http.StatusNotFound, "no such route")(w, r)
			return
		}
		if slices.ContainsFunc(r.Tools, func(tool windtunnel.Tool) bool { return !legalName.MatchString(tool.Name) }) {
			testkit.Raw(http.StatusBadRequest, `{"error":{"message":"a tool's name does not match the pattern"}}`)(w, r)
			return
		}
		step := respond(r.Messages, r.Tools)
		for i := range step.Calls {
			step.Calls[i].ID = fmt.Sprint("call_", ids.Add(1))
		}
		testkit.Says(step)(w, r)
	})
	t.Setenv("OPENAI_BASE_URL", model.URL+"/v1")
	t.Setenv("ANTHROPIC_BASE_URL", model.URL)
	return model
}

func respond(messages []windtunnel.Message, tools []windtunnel.Tool) windtunnel.Step {
	track := slices.IndexFunc(tools, func(tool windtunnel.Tool) bool { return strings.HasSuffix(tool.Name, "parcel_track") })
	if track < 0 {
		return windtunnel.Step{Text: "I was offered no tool to track a parcel."}
	}
	if last := messages[len(messages)-1]; last.Role == "user" {
		var calls []string
		for _, number := range parcelNumber.FindAllStringSubmatch(last.Content, -1) {
			calls = append(calls, tools[track].Name, `{"id":`+number[1]+`}`)
		}
		return testkit.Calls(calls...)
	}
	answer := "The depot says:"
	for _, m := range messages {
		if m.Role == "tool" {
			answer += "\n" + m.Content
		}
	}
	return windtunnel.Step{Text: answer, Usage: testkit.Answer.Usage}
}
