package scorers

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/english"
)

var (
	digitRun      = regexp.MustCompile(`\d+`)
	trailingWords = regexp.MustCompile(`(?:[-_][a-z]{4,})+$`) // as in LX-204-bound
	// dottedNumber matches a version or a network address. Its group has the first two parts.
	dottedNumber = regexp.MustCompile(`(\d+\.\d+)(?:\.\d+)*`)
	phoneNumber  = regexp.MustCompile(`^(?:\d{1,3}[-.])?\d{3}[-.]\d{3}[-.]\d{4}$`)
	// idPiece matches what is left of an id without its separators. A dot between digits is not one.
	idPiece = regexp.MustCompile(`\d+(?:\.\d+)+|[\pL\pN]`)
)

// addID adds an id, and the numbers in it that an answer may give alone.
func (s inventory) addID(id english.ID) {
	s.add(wholeID, idKey(id.Text))
	s.add(idShape, shapeOf(id.Text))
	if id.Number != "" {
		s.add(anyNumber, id.Number)
	}
	if phoneNumber.MatchString(id.Text) || digitRun.FindString(id.Text) == id.Text {
		for _, group := range digitRun.FindAllString(id.Text, -1) {
			s.add(idNumber, group)
		}
	}
	for _, m := range dottedNumber.FindAllStringSubmatch(id.Text, -1) {
		s.add(wholeID, m[0])
		if strings.Count(m[0], ".") <= 2 { // version 3.12.4 is also 3.12
			s.add(wholeID, m[1])
			s.add(idNumber, m[1])
		}
	}
}

// addSpellings adds the ids that neighbouring words would spell with other
// separators or none, and the ways to shorten a long number or a hash.
func (s inventory) addSpellings(line string) {
	const mostWords, shortestHash, longestHash = 5, 7, 12
	var words []string
	for _, word := range english.Words(strings.ToLower(line), true) { // 123.45 does not spell 12345
		words = append(words, word)
	}
	for i, word := range words {
		if !hasDigit(word) {
			continue
		}
		for _, run := range runsAround(i, len(words), mostWords) {
			s.add(wholeID, strings.Join(words[run[0]:run[1]], ""))
		}
		for size := 2; size <= min(len(word), 6); size++ {
			s.add(idEnding, word[len(word)-size:])
		}
		for size := shortestHash; size <= longestHash && len(word) >= 32; size++ {
			s.add(wholeID, word[:size])
		}
	}
}

// runsAround returns the start and the end of each short run of n words that begins or ends with word i.
func runsAround(i, n, longest int) (runs [][2]int) {
	for size := 1; size <= longest; size++ {
		runs = append(runs, [2]int{max(0, i+1-size), i + 1}, [2]int{i, min(n, i+size)})
	}
	return runs
}

// hasID reports whether a source has the id, or each of the ids that it joins.
func (s inventory) hasID(id english.ID) bool {
	if s.has(wholeID, idKey(id.Text)) || id.Ending && s.has(idEnding, idKey(id.Text)) {
		return true
	}
	// 240V is a measure, unless a source has an id like it.
	if id.Number != "" && !s.has(idShape, shapeOf(id.Text)) {
		year, _ := strconv.Atoi(id.Number)
		return s.has(anyNumber, id.Number) || year > 0 && s[dayEntry(english.Date{Year: year})]
	}
	if bare := trailingWords.ReplaceAllString(id.Text, ""); s.has(wholeID, idKey(bare)) {
		return true
	}
	parts := strings.FieldsFunc(id.Text, func(r rune) bool { return r == '-' || r == '_' })
	return len(parts) > 1 && !strings.Contains(id.Text, "@") && !slices.ContainsFunc(parts, func(part string) bool {
		return hasDigit(part) && (strings.Trim(part, "0123456789") == "" || !s.has(wholeID, idKey(part)))
	})
}

// idKey returns what two spellings of one id have in common. In an e-mail address,
// or after the sign of a currency, they may differ only in case. The dots of a
// version stay, since 2.14.3 is not 21.4.3.
func idKey(id string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return r == '@' || unicode.Is(unicode.Sc, r) }) {
		return strings.ToLower(id)
	}
	if phoneNumber.MatchString(id) {
		return strings.Join(english.LowerWords(id), "")
	}
	return strings.Join(idPiece.FindAllString(strings.ToLower(id), -1), "")
}

// shapeOf returns what two ids that differ only in their digits have in common.
func shapeOf(id string) string { return digitRun.ReplaceAllString(idKey(id), "0") }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }
