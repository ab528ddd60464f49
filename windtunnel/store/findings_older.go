package store

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel"
)

// The first release saved messages and no findings. This file is the one place that
// reads messages, and those are fixed for good: rewording today's changes nothing here.

// oldMessages has the kind that the start of each message stands for. A pattern's
// group, if it has one, is what the check wanted. The first that matches decides.
var oldMessages = []struct {
	kind    windtunnel.FindingKind
	pattern *regexp.Regexp
}{
	{windtunnel.KindToolUse, regexp.MustCompile(`^no_tools_used`)},
	{windtunnel.KindRequiredFact, regexp.MustCompile(`^(?:the answer does not state|answer \d+ does not state|no answer states) (.*?)(?:: |$)`)},
	{windtunnel.KindForbiddenFact, regexp.MustCompile(`^(?:this must not hold: )?(?:the answer states the forbidden fact|answer \d+ states) `)},
	{windtunnel.KindQuestion, regexp.MustCompile(`^the answer does not ask `)},
	{windtunnel.KindAnswer, regexp.MustCompile(`^the answer (?:is empty|is not JSON|does not fit the schema|does not match (.*?): ")`)},
	{windtunnel.KindSource, regexp.MustCompile(`which no tool and no user gave it$`)},
	{windtunnel.KindState, regexp.MustCompile(`^(?:this must not hold: |there is nothing in )?the state of "`)},
	{windtunnel.KindForbiddenCall, regexp.MustCompile(`^(?:forbidden tool |want (no call of .*), got:$)`)},
	{windtunnel.KindExtraCall, regexp.MustCompile(`^(?:want (?:at most|only|calls among) |a write was repeated)`)},
	{windtunnel.KindCallOrder, regexp.MustCompile(`^calls are out of order|^(?:want|no call of) .*(?: followed call | had returned when |chosen together)`)},
	{windtunnel.KindRequiredCall, regexp.MustCompile(`^(?:required tool |no call (?:of|is left for) |want \d+ calls? of |want .* as call \d)`)},
	{windtunnel.KindApproval, regexp.MustCompile(`^tools of class \w+ and above need`)},
	{windtunnel.KindRecording, regexp.MustCompile(`^the agent left the recorded world`)},
	{windtunnel.KindBudget, regexp.MustCompile(`^[\w ]+: \S+, over the budget of`)},
	{windtunnel.KindRubric, regexp.MustCompile(`^(?:the judge says|\d+ of the judge's)`)},
	{windtunnel.KindPerturbation, regexp.MustCompile(`^perturbation (\S+) did not take place`)},
}

var (
	// oldPrefix matches what stood before a scorer's own message. Its group is the name of a policy.
	oldPrefix = regexp.MustCompile(`^(?:policy (.+?)(?: could not be judged)?: |(?:outcome|trajectory) scorer: )?(?:- |no alternative holds:$)*`)
	// oldSequel matches a line that goes on with the message before it.
	oldSequel = regexp.MustCompile(`^(?:[-+]?\t|[-+ ] [\t ]| |nearest is |this does not count as made: |arguments \(|pass: |fail: |no request of the agent reached)`)
	// oldCall matches where a message showed a call. Its groups are the call's number.
	oldCall = regexp.MustCompile(`(?m)(?:^  |^nearest is |^this does not count as made: | the agent chose | followed | whether | approved | arguments of | result of )call (\d+), |want .* as call (\d+), got `)
)

// recoverFindings reads the findings of a layer from its messages.
func recoverFindings(name windtunnel.Layer, layer windtunnel.LayerScore) (findings []windtunnel.Finding) {
	if layer.Skipped {
		return nil
	}
	whole := windtunnel.Finding{Kind: windtunnel.KindCustom, Passed: layer.Passed, Detail: layer.Detail}
	if failure, ok := strings.CutPrefix(layer.Detail, "the agent failed: "); ok && name == windtunnel.Outcome {
		whole.Kind, whole.Got = recoverFailureKind(failure), failure
	} else if !layer.Passed {
		findings = recoverFailures(name, layer.Detail)
	}
	if findings == nil {
		findings = []windtunnel.Finding{whole}
	}
	// The file does not say which check a layer's own evidence is from.
	findings[0].Calls, findings[0].Quotes = append(findings[0].Calls, layer.Calls...), layer.Quotes
	return findings
}

// recoverFailures returns a finding for each message of a failed layer. One that
// it does not know, such as a user's own, is of [windtunnel.KindCustom].
func recoverFailures(name windtunnel.Layer, detail string) (findings []windtunnel.Finding) {
	policy := ""
	for line := range strings.SplitSeq(detail, "\n") {
		prefix := oldPrefix.FindStringSubmatch(line)
		policy = cmp.Or(prefix[1], policy)
		switch message := line[len(prefix[0]):]; {
		case findings != nil && oldSequel.MatchString(line):
			findings[len(findings)-1].Detail += "\n" + line
		case message != "":
			findings = append(findings, recoverFailure(name, policy, message))
		default:
			continue
		}
		for _, match := range oldCall.FindAllStringSubmatch(line, -1) {
			number, _ := strconv.Atoi(match[1] + match[2]) // one that is too large names no call
			findings[len(findings)-1].Calls = append(findings[len(findings)-1].Calls, number-1)
		}
	}
	return findings
}

func recoverFailure(name windtunnel.Layer, policy, message string) windtunnel.Finding {
	for _, old := range oldMessages {
		if match := old.pattern.FindStringSubmatch(message); match != nil {
			return windtunnel.Finding{Kind: old.kind, Policy: policy, Detail: message, Want: strings.Join(match[1:], "")}
		}
	}
	if name == windtunnel.Integrity {
		return windtunnel.Finding{Kind: windtunnel.KindExperiment, Policy: policy, Detail: message}
	}
	return windtunnel.Finding{Kind: windtunnel.KindCustom, Policy: policy, Detail: message, Got: message}
}

// recoverFailureKind tells the kind of an agent's failure from its message.
func recoverFailureKind(failure string) windtunnel.FindingKind {
	switch {
	case failure == "":
		return ""
	case strings.Contains(failure, "timed out"):
		return windtunnel.KindTimeout
	case strings.Contains(failure, "limit"):
		return windtunnel.KindLimit
	}
	return windtunnel.KindAgentError
}
