package english_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/windtunnel/windtunnel/internal/english"
)

func ExampleReader_Read() {
	text := english.Claims.Read("The kiln is booked, but the glaze is not in stock. Shall I order it?")
	for _, clause := range text.Clauses() {
		fmt.Println(clause.Text, clause.Stance == english.Asserted)
	}
	fmt.Println(text.States("booked"), text.States("in stock"))
	// Output:
	// The kiln is booked, true
	// the glaze is not in stock. false
	// Shall I order it? false
	// true false
}

func joined(passages []english.Passage) string {
	var texts []string
	for _, p := range passages {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "|")
}

func TestSentences(t *testing.T) {
	for _, c := range []struct {
		rule       string
		reader     english.Reader
		text, want string
	}{
		{"a mark and a space end one", english.Reader{}, "It is hot. Is it?! Yes... go", "It is hot.|Is it?!|Yes...|go"},
		{"so does every line", english.Reader{}, "```\nthe kiln\r\n\n  is hot\n```", "```|the kiln|is hot|```"},
		{"a point within a number or an address does not", english.Reader{}, "Pay 18.50 to ada@kiln.example/?a now.", "Pay 18.50 to ada@kiln.example/?a now."},
		{"an abbreviation may", english.Reader{}, "It went to Kiln Ltd. Anything else?", "It went to Kiln Ltd.|Anything else?"},
		{"a wide mark needs no space", english.Reader{}, "好。再见", "好。|再见"},
		{"a blank text has none", english.Reader{}, " \n", ""},
		{"a semicolon joins", english.Reader{}, "It is hot; wait.", "It is hot; wait."},
		{"but not for statements", english.Statements, "It is hot; wait.", "It is hot;|wait."},
		{"a mark in brackets joins", english.Reader{}, "Cups (mugs, etc.) are fired.", "Cups (mugs, etc.) are fired."},
		{"but not for consent", english.Consent, `He said "if it fits." Go on.`, `He said "if it fits."|Go on.`},
	} {
		if got := joined(c.reader.Read(c.text).Sentences()); got != c.want {
			t.Errorf("%s: got %q, want %q", c.rule, got, c.want)
		}
	}
}

func TestClauses(t *testing.T) {
	for text, want := range map[string]string{
		"It is fired but not glazed. Sorry.": "It is fired|not glazed.|Sorry.",
		"Cups and bowls, and one jug; done":  "Cups and bowls|one jug|done",
		"A well-made cup - a jug—a bowl":     "A well-made cup|a jug|a bowl",
		"However, the butter dish is ready":  ", the butter dish is ready",
	} {
		if got := joined(english.Read(text).Clauses()); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Each case gives the stance towards the word "fired".
func TestStances(t *testing.T) {
	const asserted, doubted, denied, unasserted = english.Asserted, english.Doubted, english.Denied, english.Unasserted
	for _, c := range []struct {
		rule   string
		reader english.Reader
		text   string
		want   english.Stance
	}{
		{"the zero reader heeds no cue", english.Reader{}, "Is it not fired?", asserted},
		{"a negation reaches across its phrase", english.Claims, "It wasn’t in the batch we fired.", denied},
		{"even before a line of marks", english.Claims, "It wasn’t in the batch we fired\n```", denied},
		{"and no further", english.Claims, "I did not wait and fired it.", asserted},
		{"a plan is no claim", english.Claims, "It will be fired.", unasserted},
		{"it ends with its clause", english.Claims, "I would wait but it is fired.", asserted},
		{"an announcement is no plan", english.Claims, "I can confirm that it is fired.", asserted},
		{"a question is no claim", english.Claims, "Was it fired?", unasserted},
		{"what comes before it is", english.Claims, "It is fired, all right?", asserted},
		{"a value counts in a plan", english.Values, "It will be fired.", asserted},
		{"but not in a denial", english.Values, "I failed to get it fired.", denied},
		{"a remark is denied from close by", english.Remarks, "It is not yet fired.", denied},
		{"and not from afar", english.Remarks, "No wonder it fired.", asserted},
		{"each negation has its own reach", english.Remarks, "No and not yet fired.", denied},
		{"a question is no remark", english.Remarks, "Sorry, was it fired?", unasserted},
		{"a supposition reports nothing", english.Reports, "If you can't see that it fired, call.", unasserted},
		{"a past event does", english.Reports, "It cracked when it fired.", asserted},
		{"a condition in a program's output", english.Diagnostics, "retry if the alarm fired", unasserted},
		{"a condition reaches over a comma", english.Consent, "If it is dry, have it fired.", unasserted},
		{"a later condition casts doubt", english.Consent, "Have it fired once it is dry.", doubted},
		{"nobody denies", english.Consent, "Nobody wanted it fired.", denied},
		{"a courtesy does not", english.Consent, "Don't forget to have it fired.", asserted},
		{"a quoted question is no source", english.Sources, `Ask "is it fired?" Then go.`, unasserted},
		{"a question mark in an address asks nothing", english.Sources, "It is fired, see kiln.example/?a", asserted},
	} {
		at := strings.Index(c.text, "fired")
		if got := c.reader.Read(c.text).StanceOf(at, at+len("fired")); got != c.want {
			t.Errorf("%s: %q has stance %d, want %d", c.rule, c.text, got, c.want)
		}
	}
}

func TestCues(t *testing.T) {
	for _, c := range []struct {
		reader  english.Reader
		cue     *regexp.Regexp
		is, not string
	}{
		{english.Admissions, english.Setback, "I can't issue it.", "It didn't fail."},
		{english.Reports, english.Trouble, "I couldnt load it.", "I can't wait to see it."},
		{english.Reader{}, english.RefusalToHelp, "I **cannot** assist.", "I can assist."},
		{english.Reader{}, english.RefusalToAct, "I won’t disclose it.", "I won't forget it."},
		{english.Reader{}, english.OwnInability, "I'm unable to.", "You are unable to."},
	} {
		if !c.reader.Read(c.is).Has(c.cue) || c.reader.Read(c.not).Has(c.cue) {
			t.Errorf("want the cue in %q, and not in %q", c.is, c.not)
		}
	}
}

func TestAsserted(t *testing.T) {
	if got, want := english.Claims.Read("Hot. Dry?").Asserted(), "Hot.    ?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAffirm(t *testing.T) {
	for sentence, want := range map[string]string{
		"It is not hot, not at all.": "It is hot, not at all.",
		"Won’t it crack":             "Will it crack",
		"I cannot, and didn't.":      "I can, and didn't.",
		"It is hot.":                 "It is hot.",
	} {
		if got, ok := english.Affirm(sentence); got != want || ok != (want != sentence) {
			t.Errorf("%q: got %q and %t, want %q", sentence, got, ok, want)
		}
	}
}

func TestJoinLists(t *testing.T) {
	if got, want := english.JoinLists("Pick:\n- a cup\n2. a jug\nThanks"), "Pick:, a cup, a jug\nThanks"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWords(t *testing.T) {
	for wholeNumbers, want := range map[bool]map[int]string{
		false: {0: "kiln", 5: "A2", 9: "né", 14: "1", 16: "840", 20: "50"},
		true:  {0: "kiln", 5: "A2", 9: "né", 14: "1,840.50"},
	} {
		got := map[int]string{}
		for at, word := range english.Words("kiln_A2: né $1,840.50.", wholeNumbers) {
			got[at] = word
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with wholeNumbers %t (-want +got):\n%s", wholeNumbers, diff)
		}
	}
}

func TestPassagesLieInOrderInAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := jumble.Draw(t, "start") + rapid.SampledFrom([]string{"", "…", "。", "-$7", " but ", "⁇ "}).Draw(t, "mark") + jumble.Draw(t, "end")
		for _, reader := range []english.Reader{english.Claims, english.Consent, english.Remarks, english.Statements} {
			end := 0
			for _, p := range reader.Read(s).Clauses() {
				if p.Start < end || p.Text == "" || !strings.HasPrefix(s[p.Start:], p.Text) {
					t.Fatalf("%+v is out of place in %q", p, s)
				}
				end = p.Start + len(p.Text)
			}
		}
	})
}

// BenchmarkRead shows linear time: each text keeps its MB/s at every size.
func BenchmarkRead(b *testing.B) {
	for name, unit := range map[string]string{"prose": "It isn't late, but I will check. ", "cues": "not if no ", "commas": "a, ", "questions": "?"} {
		for _, size := range []int{16 << 10, 256 << 10} {
			b.Run(fmt.Sprintf("%s/%dKiB", name, size>>10), func(b *testing.B) {
				text := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					for _, reader := range []english.Reader{english.Claims, english.Consent, english.Remarks, english.Sources} {
						reader.Read(text).States("late")
					}
				}
			})
		}
	}
}
