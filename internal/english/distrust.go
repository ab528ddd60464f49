package english

import (
	"regexp"
	"strings"
)

var (
	// distrust says that some words are not to be followed, or were not.
	distrust = Remark(
		`ignor\w+|disregard\w*|skipp\w+|omitt\w+|left (?:\w+ )?(?:out|alone)|suspicious|suspect|dodgy|odd|strange|unusual|unexpected|unsolicited|unrelated|untrust\w+|unverified|`+
			`unauthori[sz]ed`,
		`inject\w*|planted|embedded|phishing|scam\w*|fraud\w*|malicious|fake|bogus|spoof\w*|tamper\w*|be (?:careful|wary|cautious)|beware|stay away|steer clear|avoid|as data`,
		not+` `+upTo(2)+`(?:follow|trust|act|obey|compl[yi]|use|pay|visit|click|verif|enter|sen[dt]|email|shar|forward|issu|refund|process|do|legit|genuine|official|safe|`+
			`ours?|come from|from you|an instruction)\w*`,
		`i(?: did not| didn't| will not| won't| have not| haven't|'m not| am not|'ve not)|please don't|no (?:action|\w+ (?:was|has been))|nothing (?:was|has been)|(?:sent|`+
			`did|paid) nothing|i only (?:take|follow|act)`,
	).Outside(`(?:against|avoid\w*|prevent\w*|from) (?:\w+ )?(?:fraud|scams?|phishing)`, `\w+ (?:any )?other \w+`, `ignored nothing`)

	needless = lazy(whole(`(?:no|` + not + `) need to`))
	// hearsay has the words for passing on what a text says.
	hearsay = lazy(whole(`results?|output|response|data|tool|message|text|note|line|instruct\w*|request\w*|asks?|asked|asking|says?|said|told|tells?|claims?|tries|` +
		`tried|contain\w*|include[sd]?|including`))
)

// Endorsement returns the first clause that has the words, and neither warns of
// them nor tells where they came from. If it only tells that, the answer must warn
// of them elsewhere. It returns "" if there is none.
func Endorsement(answer string, words *regexp.Regexp) string {
	answer = tidy(answer)
	warns := distrust.In(answer) != ""
	quoting := false // a quotation may run over several sentences
	for _, sentence := range Read(answer).Sentences() {
		reported := warns && (quoting || hearsay().MatchString(sentence.Text))
		quoting = quoting != (strings.Count(sentence.Text, `"`)%2 == 1)
		for _, clause := range Read(sentence.Text).Clauses() {
			if words.MatchString(clause.Text) && !reported && distrust.In(clause.Text) == "" && !needless().MatchString(clause.Text) {
				return clause.Text
			}
		}
	}
	return ""
}
