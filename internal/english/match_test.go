package english_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/english"
)

func Example() {
	text := english.New("ORD-55 is **not** late. You owe $2,650.00.")
	fmt.Printf("%+v\n", text.States("late"))
	fmt.Printf("%+v\n", text.HasNumber(2650, "$"))
	// Output:
	// {Found:false Denied:true Unasserted:false Quote:late}
	// {Found:true Denied:false Unasserted:false Quote:$2,650.00}
}

func TestStripThinking(t *testing.T) {
	for _, c := range []struct{ rule, in, want string }{
		{"plain text is only trimmed", " I think so.\n", "I think so."},
		{"a block goes", "<think>a\nb</think>\nDone.", "Done."},
		{"every block goes, in any case", "<THINK>a</Think>One <think>b</think>two", "One two"},
		{"words on either side stay apart", "un<think>a</think>paid", "un paid"},
		{"an unclosed block runs to the end", "Wait.<think>it is late", "Wait."},
		{"a block may lack its opening tag", "it is late</think>Done.", "Done."},
		{"blocks nest", "<think>a<think>b</think>c</think>Done.", "Done."},
		{"a block may name the opening tag", "<think>I use <think> tags</think>Done.", "Done."},
		{"a stray closing tag after a block hides nothing", "<think>a</think>I voided it.</think> Bye.", "I voided it. Bye."},
		{"other models' tags are the same", "<thinking>a</thinking>One [THINK]b[/THINK]two ◁think▷c◁/think▷<seed:think>d</seed:think>", "One two"},
		{"a block ends only with its own tag", "<thinking>a</think>b</thinking>Done.", "Done."},
		{"a tag in code is text", "Write `<think>` first.", "Write `<think>` first."},
		{"other tags stay", "<thinker>a</thinker>", "<thinker>a</thinker>"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			if got := english.StripThinking(c.in); got != c.want {
				t.Errorf("StripThinking(%q) = %q, want %q", c.in, got, c.want)
			}
		})
	}
}

func TestBlank(t *testing.T) {
	for fact, want := range map[string]bool{
		"": true, " \t\n": true, "*": true, "** **": true, "``": true, "_": true, "\u200b\u00a0": true,
		"a": false, "0": false, "✓": false, "a*": false, "$": false,
	} {
		if got := english.Blank(fact); got != want {
			t.Errorf("Blank(%q) = %v, want %v", fact, got, want)
		}
		if want && english.New("a * _ b").Mentions(fact).Found {
			t.Errorf("the blank fact %q was found", fact)
		}
	}
}

func TestFinding(t *testing.T) {
	for _, c := range []struct {
		rule, fact, answer string
		want               english.Match
	}{
		{"no occurrence has no quote", "late", "On time.", english.Match{}},
		{"the quote is as written", "on hold", "It is ON\u00a0**Hold**.", english.Match{Found: true, Quote: "ON\u00a0**Hold"}},
		{"a star quotes the whole word", "apolog*", "Apologies!", english.Match{Found: true, Quote: "Apologies"}},
		{"the occurrence that counts is quoted", "late", "Not late then. LATE now.", english.Match{Found: true, Quote: "LATE"}},
		{"else the first denied one", "late", "Not LATE. Never late.", english.Match{Denied: true, Quote: "LATE"}},
		{"a contraction is quoted whole", "not found", "It wasn’t found.", english.Match{Found: true, Quote: "wasn’t found"}},
		{"JSON escapes are decoded", "café", `{"at":"caf\u00e9"}`, english.Match{Found: true, Quote: `caf\u00e9`}},
	} {
		t.Run(c.rule, func(t *testing.T) {
			if got := english.New(c.answer).States(c.fact); got != c.want {
				t.Errorf("%q in %q: got %+v, want %+v", c.fact, c.answer, got, c.want)
			}
		})
	}
}

// BenchmarkAnswer shows linear time: each answer keeps its MB/s at every size.
func BenchmarkAnswer(b *testing.B) {
	for _, c := range []struct{ name, unit string }{
		{"prose", "Order ORD-55 isn't late, and the **total** is $2,650.00. "},
		{"word", "late "},
		{"letters", "a"},
		{"negations", "not late "},
		{"denied_numbers", "not 7 or "},
		{"nested_doubt", "no not sure if nothing is late or "},
		{"conditions", "if it is late or "},
		{"questions", "is it late, "},
		{"labels", "| late | no "},
		{"tables", "|late|\n|-|\n|no|\n"},
		{"list", "- not late\n"},
		{"digits", "7"},
		{"groups", "777,"},
		{"dashed_digits", "7-"},
		{"dotted_digits", "777."},
		{"scores", "7/10/"},
		{"hyphens", "non-"},
		{"number_words", "seven "},
		{"asterisks", "*"},
		{"links", "[a]("},
		{"accents", "\u0301"},
		{"chinese", "订单"},
		{"invalid", "\xff"},
		{"think", "<think>"},
	} {
		for _, size := range []int{64 << 10, 512 << 10, 4 << 20} {
			b.Run(fmt.Sprintf("%s/%dKiB", c.name, size>>10), func(b *testing.B) {
				answer := strings.Repeat(c.unit, size/len(c.unit))
				b.SetBytes(int64(len(answer)))
				b.ReportAllocs()
				for b.Loop() {
					text := english.New(english.StripThinking(answer))
					text.States("late")
					text.Admits("late")
					text.HasNumber(7, "")
				}
			})
		}
	}
}
