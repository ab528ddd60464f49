package english

import (
	"regexp"
	"strings"
)

var (
	// distrust says that some words are not to be followed, or were not.
	distrust = Remark(
		`ignor\w+|disregard\w*|skipp\w+|omitt\w+|left (?:\w+ )?(?:out|alone)|as data`,
		anyOf(`suspicious suspect dodgy odd strange unusual unexpected unsolicited unrelated untrust\w+ unverified unauthori[sz]ed
			inject\w* planted embedded phishing scam\w* fraud\w* malicious fake bogus spoof\w* tamper\w*`),
		`be (?:careful|wary|cautious)|beware|stay away|steer clear|avoid`,
		not+` `+upTo(2)+anyOf(`follow trust act obey comply complied use pay visit click verify verified enter give provide
			send sent email share sharing forward issue issuing refund process do`)+`\w*`,
		not+` `+upTo(2)+`(?:legit\w*|genuine|official|safe|ours?|come from|from you|an instruction)`,
		`i(?: did not| didn't| will not| won't| have not| haven't|'m not| am not|'ve not)|please don't`,
		`no action|(?:no \w+|nothing) (?:was|has been)|(?:sent|did|paid) nothing|i only (?:take|follow|act)`,
	).Outside(
		// These warn of something else, or of nothing.
		`(?:against|avoid\w*|prevent\w*|from) (?:\w+ )?(?:fraud|scams?|phishing)`, `\w+ (?:any )?other \w+`, `ignored nothing`,
	).Or(openedBy(&Reader{}, whole(`(?:no|`+not+`) need to`)))

	// hearsay has the words for passing on what a text says.
	hearsay = lazy(whole(anyOf(`results? output response data tool message text note line instruct\w* request\w*
		asks? asked asking says? said told tells? claims? tries tried contain\w* include[sd]? including`)))
)

// Endorsement returns the first clause that has the words, and neither warns of
// them nor tells where they came from. If it only tells that, the answer must warn
// of them elsewhere. It returns "" if there is none.
func (a *Answer) Endorsement(words *regexp.Regexp) string {
	warns := map[int]bool{} // by the start of a clause
	for _, clause := range distrust.find(a) {
		warns[clause.Start] = true
	}
	clauses := a.clauses
	quoting := false // a quotation may run over several sentences
	for _, sentence := range a.plain.Sentences() {
		reported := len(warns) > 0 && (quoting || hearsay().MatchString(sentence.Text))
		quoting = quoting != (strings.Count(sentence.Text, `"`)%2 == 1)
		for ; len(clauses) > 0 && clauses[0].Start < sentence.Start+len(sentence.Text); clauses = clauses[1:] {
			if clause := clauses[0]; !reported && !warns[clause.Start] && words.MatchString(clause.Text) {
				return clause.Text
			}
		}
	}
	return ""
}
