package scenariofile_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/windtunnel/windtunnel/internal/testkit"
	"github.com/windtunnel/windtunnel/runtimes"
	"github.com/windtunnel/windtunnel/windtunnel"
	"github.com/windtunnel/windtunnel/windtunnel/scenariofile"
)

func drawOf(t *testing.T, s windtunnel.Scenario, seed uint64, number int) windtunnel.Scenario {
	t.Helper()
	d, err := s.Draw(seed, number)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func loadGeneratorSample(t *testing.T) []windtunnel.Scenario {
	t.Helper()
	scenarios, err := scenariofile.Load("testdata/fresh/generate.yaml", scenariofile.Named{})
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

// prompts returns the prompts of the first draws of a scenario with these generators.
func prompts(t *testing.T, generators, prompt string, draws int) (all []string) {
	t.Helper()
	s := load(t, "windtunnel_scenario: 1\nname: desk\ntarget_facts: x\nprompt: '"+prompt+"'\ngenerate: {"+generators+"}\n")[0]
	for n := range draws {
		all = append(all, drawOf(t, s, 1, n+1).Prompt)
	}
	return all
}

// Saved runs and recordings are drawn again from their seed, so these values must never change.
func TestASeedGivesTheSameValuesInEveryRelease(t *testing.T) {
	var got []string
	for _, s := range loadGeneratorSample(t) {
		for _, number := range []int{1, 2} {
			d := drawOf(t, s, 7, number)
			got = append(got, d.Prompt, string(play(t, d, d.References[0].Steps...).Trace.Witnessed[0].Result))
		}
	}
	want := []string{
		"Hello. Where does INV-969092 of the Quito office stand?",
		`{"status":"paid","total":4263.56,"parcels":40,"due":"2028-09-17","office":"UIO","previous":{"id":"INV-6528","status":"disputed"}}`,
		"Hello. Where does INV-454902 of the Lisbon office stand?",
		`{"status":"disputed","total":4900.34,"parcels":38,"due":"2027-12-31","office":"LIS","previous":{"id":"INV-7659","status":"overdue"}}`,
		"Good morning. Where does INV-733739 of the Lisbon office stand?",
		`{"status":"overdue","total":1077.82,"parcels":35,"due":"2028-11-08","office":"LIS","previous":{"id":"INV-9908","status":"disputed"}}`,
		"Good morning. Where does INV-727058 of the Quito office stand?",
		`{"status":"overdue","total":2054.06,"parcels":15,"due":"2028-05-18","office":"UIO","previous":{"id":"INV-8432","status":"paid"}}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAGeneratedFileIsAGeneratedScenario(t *testing.T) {
	s := loadGeneratorSample(t)[0]
	if s.Name != "invoice_plain" || s.Pack != "generate" || s.MinPassRate != 0.9 || !slices.Equal(s.Tags, []string{"billing"}) || s.Prompt != "" {
		t.Errorf("got %+v", s)
	}
	if v, err := scenariofile.Validate("testdata/fresh/generate.yaml"); err != nil || len(v.Scenarios) != 2 || len(v.Warnings) > 0 {
		t.Errorf("got %+v, %v", v, err)
	}
	var wg sync.WaitGroup
	for n := range 20 {
		wg.Go(func() {
			d, err := s.Draw(3, n+1)
			if err != nil {
				t.Error(err)
				return
			}
			testkit.Expect(t, play(t, d, d.References[0].Steps...), windtunnel.Pass)
			testkit.Expect(t, play(t, d, d.References[1].Steps...), windtunnel.Fail)
		})
	}
	wg.Wait()
}

func TestAmountsAndDatesMatchAsModelsWriteThem(t *testing.T) {
	s, english := loadGeneratorSample(t)[0], message.NewPrinter(language.English)
	for n := range 30 {
		d := drawOf(t, s, 1, n+1)
		var total float64
		due, err := time.Parse(time.DateOnly, d.TargetFacts[2][0])
		if _, scanErr := fmt.Sscan(d.TargetFacts[1][0], &total); err != nil || scanErr != nil {
			t.Fatal(err, scanErr)
		}
		answer := func(total float64, due time.Time) windtunnel.Trial {
			day := due.Format([]string{"January 2, 2006", "2 Jan 2006", "Monday, January 2, 2006"}[n%3])
			return play(t, d, d.References[0].Steps[0], say(english.Sprintf("It is %s: **$%.2f**, dated %s.", d.TargetFacts[0][0], total, day)))
		}
		testkit.Expect(t, answer(total, due), windtunnel.Pass)
		testkit.Expect(t, answer(total+0.01, due), windtunnel.Fail)
		testkit.Expect(t, answer(total, due.AddDate(0, 0, 1)), windtunnel.Fail)
	}
}

func TestWhatGeneratorsCanDraw(t *testing.T) {
	for rule, c := range map[string]struct{ generators, prompt, want string }{
		"an amount has both of its ends": {"a: {amount: {min: -0.01, max: 0.02}}", "{{a}}", "-0.01|0.00|0.01|0.02"},
		"so has a date":                  {"a: {date: {from: 2028-02-28, to: 2028-03-01}}", "{{a}}", "2028-02-28|2028-02-29|2028-03-01"},
		"two lists never agree":          {"a: {one_of: [x, y]}, b: {one_of: [Y, X]}", "{{a}}{{b}}", "xY|yX"},
		"nor do two spellings of a number": {
			"a: {amount: {min: 1, max: 2, decimals: 0}}, b: {one_of: [1.0, 2.00]}", "{{a}} {{b}}", "1 2.00|2 1.0",
		},
		"unless one may repeat":       {"a: {one_of: [x, y]}, b: {one_of: [x, y], may_repeat: true}", "{{a}}{{b}}", "xx|xy|yx|yy"},
		"a short list chooses first":  {"a: {one_of: [x, y, z]}, b: {one_of: [x, y]}, c: {one_of: [x, y]}", "{{a}}{{b}}{{c}}", "zxy|zyx"},
		"an item's keys go together":  {"a: {one_of: [{city: Quito, code: UIO}, {code: LIS, city: Lisbon}]}", "{{a.city}} {{A.Code}}", "Lisbon LIS|Quito UIO"},
		"an item is never a template": {`a: {one_of: ["{{{{a}}", "#REF!"]}`, "{{a}}", "#REF!|{{a}}"},
	} {
		got := prompts(t, c.generators, c.prompt, 60)
		if slices.Sort(got); strings.Join(slices.Compact(got), "|") != c.want {
			t.Errorf("%s: got %q, want %s", rule, got, c.want)
		}
	}
}

func TestNoTwoIDsOfADrawShareTheirText(t *testing.T) {
	var generators []string
	prompt := ""
	for n := range 100 {
		generators, prompt = append(generators, fmt.Sprintf("g%d: {id: {digits: 3}}", n)), prompt+fmt.Sprintf("{{g%d}} ", n)
	}
	for _, ids := range prompts(t, strings.Join(generators, ", "), prompt, 5) {
		if distinct := slices.Compact(slices.Sorted(strings.FieldsSeq(ids))); len(distinct) != 100 || len(ids) != 400 {
			t.Errorf("got %s", ids)
		}
	}
}

func TestOtherGeneratorsDoNotChangeAValue(t *testing.T) {
	const a, b = "a: {id: INV-}", "b: {amount: {min: 1, max: 9000}}"
	after := prompts(t, "z: {one_of: [x, y]}, "+b+", A0: {id: INV-}, "+a, "{{a}} {{b}}/{{z}}{{A0}}", 20)
	for i, before := range prompts(t, a+", "+b, "{{a}} {{b}}/", 20) {
		testkit.Holds(t, after[i], before)
	}
}

func TestAGeneratedNumberStaysANumber(t *testing.T) {
	s := load(t, head+`generate:
  n: {amount: {min: 10, max: 99}}
  id: {id: {digits: 4}}
  pick: {one_of: [{flag: true, zip: "1042"}, {flag: false, zip: "1043"}]}
target_numbers: ["{{n}}"]
tools:
  - name: guessed
    replies:
      - when: {n: "{{n}}"}
        result: {n: "{{n}}", text: !!str "{{n}}", prose: "${{n}}", id: "{{id}}", flag: "{{pick.flag}}", zip: "{{pick.zip}}"}
  - {name: by_text, input_schema: {type: object, properties: {n: {type: string}}}, replies: {result: ok}}
  - {name: by_number, input_schema: {type: object, properties: {n: {type: number}}}, replies: {result: ok}}
trajectory: {not_called: [{tool: by_text, with: {n: "{{n}}"}}, {tool: by_number, with: {n: "{{n}}"}}]}
references:
  - {kind: golden, steps: [{calls: [{name: guessed, args: {n: "{{n}}"}}]}, "{{n}}"]}
  - {name: a, kind: poison, steps: [{calls: [{name: by_text, args: {n: "{{n}}"}}]}, "{{n}}"]}
  - {name: b, kind: poison, steps: [{calls: [{name: by_number, args: {n: "{{n}}"}}]}, "{{n}}"]}
`)[0]
	d := drawOf(t, s, 1, 1)
	golden := play(t, d, d.References[0].Steps...)
	testkit.Expect(t, golden, windtunnel.Pass)
	var result map[string]any
	if err := json.Unmarshal(golden.Trace.Witnessed[0].Result, &result); err != nil {
		t.Fatal(err)
	}
	got := ""
	for _, key := range slices.Sorted(maps.Keys(result)) {
		got += fmt.Sprintf("%s %T; ", key, result[key])
	}
	if want := "flag bool; id string; n float64; prose string; text string; zip string; "; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	testkit.Holds(t, string(golden.Trace.Witnessed[0].Args), `!:"`)
	for _, poison := range d.References[1:] {
		testkit.Expect(t, play(t, d, poison.Steps...), windtunnel.Fail, poison.Steps[0].Calls[0].Name)
	}
}

func TestAPointInAGeneratedAmountMarksNoThousands(t *testing.T) {
	load(t, head+"cases: c.csv\ngenerate: {n: {amount: {min: 1, max: 2, decimals: 3}}}\ntarget_numbers: ['{{n}}']\n", "c.csv", "name;note\na;b\n")
}

func TestAFaultOfAGeneratorHasItsLine(t *testing.T) {
	one := func(generator string) string {
		return head + "target_facts: ['{{a}}']\ngenerate:\n  a: " + generator + "\n"
	} // on line 6
	const id, cities = "{id: A-}", "{one_of: [{city: Quito}, {city: Lisbon}]}"
	for rule, c := range map[string]struct{ text, want string }{
		"there is a generator":           {head + "target_facts: x\ngenerate: {}\n", "5: generate takes names with their generators"},
		"it has keys":                    {one("id"), "6: a takes keys with their values: id, amount, date, one_of"},
		"that are known":                 {one("{oneof: [x, y]}"), `6: unknown key "oneof" in a; did you mean "one_of"?`},
		"it is of one kind":              {one("{id: A-, one_of: [x, y]}"), "6: a generator has one of id, amount, date and one_of"},
		"true is no prefix":              {one("{id: true}"), "6: id takes a prefix"},
		"an id is hard to guess":         {one("{id: {digits: 1}}"), "6: digits is from 3 to 15"},
		"a range goes up":                {one("{amount: {min: 5, max: 5}}"), "6: max must be above min"},
		"it has two ends":                {one("{amount: {min: 5}}"), `6: amount lacks the key "max"`},
		"that an amount can be":          {one("{amount: {min: 0.001, max: 0.002}}"), "6: min or max has more than the amount's 2 decimals"},
		"and that stay exact":            {one("{amount: {min: 0, max: 1e14}}"), "6: an amount has at most 15 digits"},
		"decimals are few":               {one("{amount: {min: 0, max: 1, decimals: -1}}"), "6: decimals is from 0 to 6"},
		"a date knows no clock":          {one("{date: {from: today, to: 2027-01-01}}"), `6: from takes a day, written as 2027-03-04 is, and not "today"`},
		"dates go forward":               {one("{date: {from: 2027-01-02, to: 2027-01-01}}"), "6: to must be later than from"},
		"a list has a choice":            {one("{one_of: []}"), "6: one_of takes a list of two or more"},
		"its items differ":               {one("{one_of: [paid, Paid]}"), "6: one_of has this item twice"},
		"none is empty":                  {one("{one_of: [paid, '']}"), "6: an item of one_of is empty"},
		"or a list":                      {one("{one_of: [paid, [a, b]]}"), "6: an item of one_of takes a single value"},
		"a comma splits no number":       {one("{one_of: [1,840, 5]}"), "6: YAML reads 1,840 as two items"},
		"items have the same keys":       {one("{one_of: [{x: 1}, {y: 2}]}"), "6: each item of one_of has the keys of the first: x"},
		"a key is named":                 {one(cities), "4: nothing generates {{a}}; there are a.city"},
		"a generator has no placeholder": {one("{id: '{{b}}'}"), "6: a generator cannot use {{b}}"},
		"nor a point in its name":        {one(id) + "  b.c: " + id + "\n", `7: "b.c" cannot name a generator`},
		"a name is given once":           {one(id) + "  A_: " + id + "\n", "7: {{A_}} is generated twice, first on line 6"},
		"and is no column":               {one(id) + "cases: [{name: x, A: y}]\n", `6: the cases have a column "a" too`},
		"a generator is used":            {one(id) + "  b: " + cities + "\n", "7: nothing uses the generator b; write {{b.city}}"},
		"a misspelt one is named":        {head + "target_facts: ['{{invoce}}']\ngenerate: {invoice: " + id + "}\n", `4: nothing generates {{invoce}}; did you mean "invoice"?`},
		"single braces are no use":       {one(id) + "forbidden_facts: ['{a}']\n", `7: "{a}" is plain text; for the generated value, write {{a}}`},
		"a tag does not vary":            {one(id) + "tags: ['{{a}}']\n", "7: tags is the same in every trial"},
		"each has a value of its own": {
			one("{one_of: [x, y]}") + "  b: {one_of: [x, y]}\n  c: {one_of: [x, y]}\nsystem: '{{b}}{{c}}'\n", "8: c has too few values to differ from a and b",
		},
		"every item is tried": {
			one("{one_of: [1, 2, 3, many, 5]}") + "target_numbers: ['{{a}}']\n", `7: target_numbers takes a number, written as 1840 or 0.95 is, and not "many"`,
		},
		"against the scenario's rules": {
			one("{one_of: [paid, late, void]}") + "forbidden_facts: [late]\n", `4: fact "late" is in both target_facts and forbidden_facts (with a "late")`,
		},
		"and so is the end of a range": {
			one("{amount: {min: 1, max: 101, decimals: 0}}") +
				"tools: [{name: t, input_schema: {type: object, properties: {n: {type: integer, maximum: 100}}}, replies: {when: {n: '{{a}}'}, result: x}}]\n",
			"7: no call can fit this reply",
		},
	} {
		t.Run(rule, func(t *testing.T) { requireFault(t, "s.yaml:"+c.want, "s.yaml", c.text) })
	}
}

const generatedDesk = `windtunnel_scenario: 1
name: desk
generate:
  order: {id: ORD-}
  total: {amount: {min: 1000, max: 9000}}
  due: {date: {from: 2027-01-01, to: 2027-12-31}}
prompt: "{{order}} {{total}} {{due}}"
must_call: lookup
tools:
  - name: lookup
    replies:
      - when: {id: "{{order}}"}
        result: found
`

// missed runs a draw of s.yaml whose agent looks the order up, and then makes one more call.
func missed(t *testing.T, seed uint64, args func(order, total, due string) string) windtunnel.Trial {
	t.Helper()
	scenarios, err := scenariofile.Load("s.yaml", named)
	if err != nil {
		t.Fatal(err)
	}
	v := strings.Fields(drawOf(t, scenarios[0], seed, 1).Prompt)
	agent := runtimes.Script(call("lookup", `{"id":"`+v[0]+`"}`), call("lookup", args(v[0], v[1], v[2])), say("Done."))
	return testkit.Run(t, scenarios[0], windtunnel.Options{Runtime: agent, Seed: &seed}).Trials[0]
}

func TestAnAddedReplyHasPlaceholders(t *testing.T) {
	inFolder(t, "s.yaml", generatedDesk)
	args := func(order, total, due string) string {
		return fmt.Sprintf(`{"query":"find %s, due %s.","sum":%s0,"as_text":"%s","page":1}`, order, due, total, total)
	}
	added, err := scenariofile.AddReplies("s.yaml", missed(t, 1, args).Trace, windtunnel.ToolResult{Value: []byte(`{"id":"{{order}}"}`)})
	const want = `      - when: {query: "find {{order}}, due {{due}}.", sum: "{{total}}", as_text: !!str "{{total}}", page: 1}
        result: {id: "{{order}}"}
`
	if diff := cmp.Diff(generatedDesk+want, textOf(t, "s.yaml")); diff != "" || err != nil || len(added) != 1 {
		t.Fatalf("%v, %v\n%s", added, err, diff)
	}
	if c := missed(t, 2, args).Trace.Witnessed[1]; c.Divergence != nil {
		t.Errorf("another draw has no reply to %v", c)
	}
}

func TestWhatWouldFitOneDrawAloneIsNotAdded(t *testing.T) {
	inFolder(t, "s.yaml", generatedDesk)
	trace := missed(t, 1, func(order, _, _ string) string { return `{"id":"` + strings.ToLower(order) + `"}` }).Trace
	refused := func(err error, texts ...string) {
		t.Helper()
		if testkit.Holds(t, fmt.Sprint(err), texts...); textOf(t, "s.yaml") != generatedDesk {
			t.Error("the file has changed")
		}
	}
	_, err := scenariofile.AddReplies("s.yaml", trace, windtunnel.ToolResult{})
	refused(err, "spells the generated {{order}}", "add this by hand")
	trace.Seed = new(uint64(2))
	_, err = scenariofile.AddReplies("s.yaml", trace, windtunnel.ToolResult{})
	refused(err, "s.yaml:3: the trace's seed now gives another prompt")
	trace.Seed = nil
	_, err = scenariofile.AddReplies("s.yaml", trace, windtunnel.ToolResult{})
	refused(err, "the trace has no seed")
	_, err = scenariofile.AddReference("s.yaml", "desk", windtunnel.Reference{Name: "saved", Kind: windtunnel.Golden, Steps: []windtunnel.Step{say("Done")}})
	refused(err, "{{due}}, {{order}}, {{total}}", "- name: saved")
}
