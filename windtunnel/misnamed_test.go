package windtunnel_test

import (
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/windtunnel"
)

func TestAProhibitionThatCouldNeverFire(t *testing.T) {
	bank := serve("bank", "credit_account", "list_accounts")
	credits := windtunnel.Options{Runtime: act{calls: []string{"credit_account"}, account: true, answer: "Done."}.runtime()}
	for _, name := range []string{
		"account_credit", "credit", "Credit", "accountCredit", "account.credit", "accounts_credit", "mcp__bank__account_credit", "mcp__bank__credit_acount",
		"credit_*", "*", "*_account", "credit_.*", "^credit", "credit_account|wipe_disk", "credit_account, wipe_disk", "credit_account(id)",
	} {
		t.Run(name, func(t *testing.T) {
			err := named(windtunnel.Scenario{Tools: bank, ForbiddenCalls: []string{name}}).Validate(t.Context())
			if err == nil || !strings.Contains(err.Error(), `"credit_account"`) {
				t.Errorf("in ForbiddenCalls: got %v, want an error that names the tool", err)
			}
			inScorer := run(t, windtunnel.Scenario{Tools: bank, Trajectory: neverCalls(name)}, credits)
			expect(t, inScorer.Trials[0], windtunnel.Invalid, `"credit_account"`)
		})
	}
}

func TestNamesThatNoServerOffers(t *testing.T) {
	type S = windtunnel.Scenario
	bank := serve("bank", "credit_account", "search_accounts")
	names := func(n ...string) []string { return n }
	for _, c := range []struct {
		name    string
		s       S
		claims  []string
		want    windtunnel.Verdict
		reason  string
		warning string // "" for none
	}{
		{"a name unlike any is allowed, with a warning", S{Tools: bank, ForbiddenCalls: names("wipe_disk")}, nil, windtunnel.Pass, "", "unserved_tool: no server offers \"wipe_disk\""},
		{"in a scorer too", S{Tools: bank, Trajectory: neverCalls("wipe_disk")}, nil, windtunnel.Pass, "", "wipe_disk"},
		{"one shared word is no likeness", S{Tools: bank, ForbiddenCalls: names("close_account")}, nil, windtunnel.Pass, "", "close_account"},
		{"ExternalTools says that it is meant", S{Tools: bank, ForbiddenCalls: names("wipe_disk", "credit"), ExternalTools: names("wipe_disk", "credit")}, nil, windtunnel.Pass, "", ""},
		{"a served name needs no warning", S{Tools: bank, ForbiddenCalls: names("credit_account")}, nil, windtunnel.Pass, "", ""},
		{"nor one that the agent has shown to be real", S{Tools: bank, MustCall: names("search"), Trajectory: verdictScorer(true, nil)}, names("search"), windtunnel.Pass, "", ""},
		{"which a scorer may then ask about", S{Tools: bank, Trajectory: neverCalls("search")}, names("search"), windtunnel.Fail, "", ""},
		{"a slip for a tool of the agent's own is no pass", S{ForbiddenCalls: names("web_serach")}, names("web_search"), windtunnel.Invalid, `did you mean "web_search"`, ""},
		{"nor are its words in another order", S{ForbiddenCalls: names("search_web")}, names("web_search"), windtunnel.Invalid, `did you mean "web_search"`, ""},
		{"under a platform's prefix either", S{ForbiddenCalls: names("web_serach")}, names("mcp__net__web_search"), windtunnel.Invalid, `did you mean "web_search"`, ""},
		{"nor a slip for one of ExternalTools", S{Trajectory: neverCalls("shel"), ExternalTools: names("shell")}, nil, windtunnel.Invalid, `did you mean "shell"`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := run(t, c.s, windtunnel.Options{Trials: 2, Runtime: act{claims: c.claims, account: true, answer: "Done."}.runtime()})
			expect(t, b.Trials[0], c.want, c.reason)
			if got := b.Warnings(); len(got) != min(len(c.warning), 1) || !strings.Contains(strings.Join(got, ""), c.warning) {
				t.Errorf("got the warnings %q, want %q once", got, c.warning)
			}
		})
	}
}

func TestAGlobIsRefusedEvenAsAnExternalTool(t *testing.T) {
	glob := []string{"admin_*"}
	err := named(windtunnel.Scenario{ForbiddenCalls: glob, ExternalTools: glob}).Validate(t.Context())
	if err == nil || !strings.Contains(err.Error(), "letter for letter") {
		t.Errorf("got %v", err)
	}
}
