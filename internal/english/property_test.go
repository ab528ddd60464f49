package english_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// TestMain seeds the property tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// madeUpWord is never an English word that takes part in a negation.
var madeUpWord = rapid.StringMatching(`zq[a-zéñü]{1,8}`)

func TestSpellingMakesNoDifference(t *testing.T) {
	respell := rapid.SampledFrom([]func(string) string{
		strings.ToUpper,
		norm.NFD.String,
		width.Widen.String,
		func(s string) string { return "**" + s + "**" },
		func(s string) string { return "_" + s + "_" },
		func(s string) string { return "`" + s + "`" },
	})
	gap := rapid.SampledFrom([]string{" ", "  \t", "\u00a0", "\r\n", "-", "\u2011"})
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(madeUpWord, 1, 4).Draw(t, "words")
		written := respell.Draw(t, "spelling")(words[0])
		for _, w := range words[1:] {
			written += gap.Draw(t, "gap") + respell.Draw(t, "spelling")(w)
		}
		if !english.New("It is " + written + ".").States(strings.Join(words, " ")).Found {
			t.Fatalf("%q is not stated by %q", words, written)
		}
	})
}

func TestALongerIDNeverMatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.StringMatching(`Z[A-Z]{1,3}[-_]?[0-9]{1,5}`).Draw(t, "id")
		longer := rapid.SampledFrom([]string{"%s0", "%sX", "X%s", "%s-2", "%s.2", "%s_a", "%s/2", "A1-%s"}).Draw(t, "longer")
		if !english.New("See " + id + ".").States(id).Found {
			t.Fatalf("%q is not found in itself", id)
		}
		if got := english.New("See " + fmt.Sprintf(longer, id) + ".").Mentions(id); got.Found {
			t.Fatalf("%q is found in %q", id, longer)
		}
	})
}

func TestNumbersMatchByValueAlone(t *testing.T) {
	printer := message.NewPrinter(language.English)
	rapid.Check(t, func(t *rapid.T) {
		cents := rapid.Int64Range(1, 1e12).Draw(t, "cents")
		other := rapid.SampledFrom([]int64{-cents, cents + 1, cents * 10, cents / 1000, cents % 100_000}).Draw(t, "other")
		format := rapid.SampledFrom([]string{"%d.%02d", "$%d.%02d0", "%d.%02dkg", "USD %d.%02d"}).Draw(t, "format")
		text := english.New("It is " + printer.Sprintf(format, cents/100, cents%100) + ".")
		if !text.HasNumber(float64(cents)/100, "").Found {
			t.Fatalf("%d cents are not found", cents)
		}
		if other != cents && text.HasNumber(float64(other)/100, "").Found {
			t.Fatalf("%d cents are found in %d", other, cents)
		}
	})
}

func TestAJSONArrayGivesItsNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.IntRange(-2000, 2000)).Draw(t, "values")
		encoded, _ := json.Marshal(map[string][]int{"values": values})
		got := english.New(string(encoded)).Numbers()
		if len(got) != len(values) {
			t.Fatalf("%s gives %+v", encoded, got)
		}
		for i, n := range got {
			if n.Value != strconv.Itoa(values[i]) {
				t.Fatalf("%s gives %+v", encoded, got)
			}
		}
	})
}

// jumble draws text from the words and marks that the rules care about.
var jumble = rapid.Custom(func(t *rapid.T) string {
	pieces := strings.Split("not |no |nothing |n't |is |or |nor |think |if |without |to |it |any |late |K9 |one |7|0|,|.|-|$|k|:|\n|*|_|~~|[|](|)|?|'|\xff|发|\u0301| | ", "|")
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, "|")), 0, 30).Draw(t, "pieces"), "")
})

func TestAPlainSentenceCountsAfterAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fact := madeUpWord.Draw(t, "fact")
		before := jumble.Draw(t, "before") + ".\n"
		if !english.New(before + "It is " + fact + ".").States(fact).Found {
			t.Fatal("a plain statement is not stated")
		}
		if english.New(before + "It is not " + fact + ".").Admits(fact).Found {
			t.Fatal("a plain denial is admitted")
		}
	})
}

func TestFindingsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fact := rapid.OneOf(rapid.SampledFrom([]string{"late", "K9", "7", "not"}), jumble).Draw(t, "fact")
		checkFindings(t, jumble.Draw(t, "answer"), fact)
	})
}

func FuzzFindings(f *testing.F) {
	f.Add("It isn't **late**, nor is K9 -$1,200.50k.", "late")
	f.Add("| a | b |\n|-|-|\n| no | [x](y) 10-20kg |", "b*")
	f.Add(`{"a":"\ud83d\ude00\n7"}`, "7")
	f.Add("<think>\xff</think>订单２万 twenty-one", "21")
	f.Fuzz(func(t *testing.T, answer, fact string) { checkFindings(t, answer, fact) })
}

// checkFindings holds what is true of every answer and every fact.
func checkFindings(t interface{ Fatalf(string, ...any) }, answer, fact string) {
	if stripped := english.StripThinking(answer); english.StripThinking(stripped) != stripped {
		t.Fatalf("thinking is left in %q", stripped)
	}
	if english.Claims.Read(answer).States(fact) && english.Consent.Read(answer).Sentences() == nil {
		t.Fatalf("%q states %q, and has no sentence", answer, fact)
	}
	text := english.New(answer)
	mention := text.Mentions(fact)
	for _, got := range []english.Match{text.States(fact), text.Admits(fact)} {
		if mention.Found != (got.Found || got.Denied) {
			t.Fatalf("%+v disagrees with the mention %+v", got, mention)
		}
	}
	for _, got := range []english.Match{mention, text.States(fact), text.Admits(fact), text.HasNumber(7, fact)} {
		if got.Found && got.Denied || (got.Quote != "") != (got.Found || got.Denied) || !strings.Contains(answer, got.Quote) {
			t.Fatalf("%+v is no finding in %q", got, answer)
		}
	}
	start := 0
	for _, n := range text.Numbers() {
		if n.Start < start || answer[n.Start:n.End] != n.Text || string(exactjson.CanonicalNumber(json.Number(n.Value))) != n.Value {
			t.Fatalf("%+v is no number of %q", n, answer)
		}
		start = n.Start
	}
}

// The rules look ahead and back from many kinds of word, and each must stop at the ends of a text.
func TestAnyRunOfGrammarIsReadAndAStatedStateCounts(t *testing.T) {
	words := strings.Fields(`if once whether not or and so that to be will can should i you the a only was is has been sent refund get change
		please confirm what after provided such as e.g. no enough May 5 10:30 pm ORD-5 ( ) , : ? . | - 1. \n`)
	rapid.Check(t, func(t *rapid.T) {
		draw := func(label string) string {
			return strings.ReplaceAll(strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 12).Draw(t, label), " "), `\n`, "\n")
		}
		text := english.New(draw("before") + " cancelled " + draw("after"))
		text.States(draw("fact"))
		text.Admits("refund")
		if !text.Mentions("cancelled").Found || text.States("cancelled").Found && !text.Admits("cancelled").Found {
			t.Error("the word is lost, or is stated and does not count")
		}
	})
}
