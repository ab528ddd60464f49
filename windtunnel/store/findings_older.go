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
	oldCall = regexp.MustCompile(`(?m)(?:^  |^nearest is |^this does not count as made: | the agent chose | followed | whether | approved | arguments of | result of )call (\d+), |^want .* as call (\d+), got `)
)

// recoverFindings reads the findings of a layer from its messages. One that it
// does not know, such as a user's own, becomes a finding of [windtunnel.KindCustom].
func recoverFindings(name windtunnel.Layer, layer windtunnel.LayerScore) []windtunnel.Finding {
	var findings []windtunnel.Finding
	failure, brokeDown := strings.CutPrefix(layer.Detail, "the agent failed: ")
	switch {
	case layer.Skipped:
		return nil
	case layer.Passed:
		findings = []windtunnel.Finding{{Kind: windtunnel.KindCustom, Passed: true, Detail: layer.Detail}}
	case brokeDown && name == windtunnel.Outcome:
		findings = []windtunnel.Finding{{Kind: recoverFailureKind(failure), Detail: layer.Detail, Got: failure}}
	default:
		findings = recoverFailures(name, layer.Detail)
	}
	// The file does not say which check a layer's own evidence is from.
	findings[0].Calls, findings[0].Quotes = append(findings[0].Calls, layer.Calls...), layer.Quotes
	return findings
}

func recoverFailures(name windtunnel.Layer, detail string) []windtunnel.Finding {
	var findings []windtunnel.Finding
	policy := ""
	for line := range strings.SplitSeq(detail, "\n") {
		if len(findings) > 0 && oldSequel.MatchString(line) {
			findings[len(findings)-1].Detail += "\n" + line
			continue
		}
		prefix := oldPrefix.FindStringSubmatch(line)
		policy, line = cmp.Or(prefix[1], policy), line[len(prefix[0]):]
		if line == "" {
			continue
		}
		f := windtunnel.Finding{Kind: windtunnel.KindCustom, Policy: policy, Detail: line, Got: line}
		if name == windtunnel.Integrity {
			f.Kind, f.Got = windtunnel.KindExperiment, ""
		}
		for _, old := range oldMessages {
			if match := old.pattern.FindStringSubmatch(line); match != nil {
				f.Kind, f.Want, f.Got = old.kind, strings.Join(match[1:], ""), ""
				break
			}
		}
		findings = append(findings, f)
	}
	if findings == nil {
		return []windtunnel.Finding{{Kind: windtunnel.KindCustom, Detail: detail}}
	}
	for i := range findings {
		for _, match := range oldCall.FindAllStringSubmatch(findings[i].Detail, -1) {
			if number, err := strconv.Atoi(match[1] + match[2]); err == nil {
				findings[i].Calls = append(findings[i].Calls, number-1)
			}
		}
	}
	return findings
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
