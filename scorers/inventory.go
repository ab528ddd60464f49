package scorers

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// An inventory has the numbers, ids and dates of all sources, so that each can be looked up at once.
type inventory map[entry]bool

// An entry is one thing in an [inventory].
type entry struct {
	kind entryKind
	text string
}

type entryKind uint8

const (
	anyNumber     entryKind = iota // by its exact value
	moneyNumber                    // one that may be money, unlike "24 hours"
	roundedNumber                  // to fewer decimals, or to tens, hundreds and so on
	wholeID                        // in lower case, without separators
	idNumber                       // the digits that end an id
	idEnding                       // the last few digits of an id or a long number
	idShape                        // an id with a zero for each digit
	calendarDay                    // as [dayEntry] writes it
	clockHour                      // from 0 to 11
)

func (s inventory) has(kind entryKind, text string) bool { return s[entry{kind, text}] }

// inventoryOf gathers what the sources give. It leaves out calculators, which a [deriver] adds.
func inventoryOf(ctx context.Context, sources []source) (inventory, error) {
	all := inventory{}
	for _, s := range sources {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, ok := s.calculation(); !ok {
			maps.Copy(all, s.inventory())
		}
	}
	return all, nil
}

// inventory returns what one source gives, less what it only echoes.
func (s source) inventory() inventory {
	given, sent := inventory{}, inventory{}
	given.addText(s.reading)
	if s.call == nil {
		return given
	}
	sent.addText(read(flatten(string(s.call.Args))))
	for e := range sent {
		switch {
		case s.call.IsError, e.kind == moneyNumber && s.call.Effect == windtunnel.EffectRead:
			delete(given, e) // a write that repeats an amount has made it true, but a read has not
		case e.kind == calendarDay:
			given[e] = true // "nothing is free on March 6" rests on a search that found nothing
		}
	}
	return given
}

var (
	clockTime = regexp.MustCompile(`(\d\d?):\d\d(?::\d\d)?`)
	// inCents finds a member such as "total_cents": 1250, as flatten writes it.
	inCents = regexp.MustCompile(`[cC]ents \.\n(-?\d+) \.\n`)
)

func (s inventory) addText(r *reading) {
	for _, f := range r.text().Figures() {
		s.addFigure(f)
	}
	for _, id := range r.text().IDs() {
		s[entry{wholeID, idKey(id.Text)}], s[entry{idShape, shapeOf(id.Text)}] = true, true
	}
	for line := range strings.Lines(r.plain) {
		if !hasDigit(line) {
			continue
		}
		s.addSpellings(line)
		s.addDates(looseDates(line))
		for _, m := range clockTime.FindAllStringSubmatch(line, -1) {
			hour, _ := strconv.Atoi(m[1])
			s[entry{clockHour, strconv.Itoa(hour % 12)}] = true
		}
	}
	for part := range r.idParts() {
		s[entry{idNumber, part}] = true
	}
	for _, m := range inCents.FindAllStringSubmatch(r.plain, -1) {
		s[entry{moneyNumber, string(exactjson.CanonicalNumber(json.Number(m[1] + "e-2")))}] = true
	}
	s.addDates(r.text().Dates())
}

func (s inventory) addFigure(f english.Figure) {
	if f.ListMarker || f.InWords && f.Role == english.Bare {
		return
	}
	s[entry{anyNumber, f.Value}] = true
	if slices.Contains([]english.Role{english.Money, english.Bare, english.Count, english.Label}, f.Role) {
		s[entry{moneyNumber, f.Value}] = true
	}
	value, ok := sizeOf(f)
	if f.Role == english.Ordinal {
		s[dayEntry(english.Date{Month: unsaid, Day: int(value)})] = true
	}
	if !ok || f.Role == english.Label || f.Role == english.DatePart {
		return
	}
	for decimals := range min(f.Decimals, 5) {
		s[entry{roundedNumber, withDecimals(value, decimals)}] = true
	}
	for zeros := 1; math.Abs(value) >= math.Pow10(zeros+1); zeros++ { // two digits are left at least
		s[entry{roundedNumber, withDecimals(rounded(value, -zeros), 0)}] = true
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
			s[entry{wholeID, strings.Join(words[run[0]:run[1]], "")}] = true
		}
		for size := 2; size <= min(len(word), 6); size++ {
			s[entry{idEnding, word[len(word)-size:]}] = true
		}
		for size := shortestHash; size <= longestHash && len(word) >= 32; size++ {
			s[entry{wholeID, word[:size]}] = true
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

// hasFigure reports whether a source has the number, in a role that fits.
func (s inventory) hasFigure(f english.Figure) bool {
	kind := anyNumber
	if f.Role == english.Money {
		kind = moneyNumber
	}
	has := func(kind entryKind, number string) bool {
		return s.has(kind, number) || f.Directed && s.has(kind, negated(number))
	}
	if has(kind, f.Value) {
		return true
	}
	value, ok := sizeOf(f)
	switch {
	case ok && f.Decimals > 0 && has(roundedNumber, withDecimals(value, f.Decimals)):
		return true
	case ok && f.Rough && value == math.Trunc(value) && has(roundedNumber, withDecimals(value, 0)):
		return true
	}
	switch f.Role {
	case english.Percent:
		return s.has(anyNumber, strconv.FormatFloat(rounded(value/100, f.Decimals+2), 'f', -1, 64))
	case english.Ending:
		return s.has(idEnding, f.Text) || s.has(idNumber, f.Text)
	case english.Ordinal:
		return s[dayEntry(english.Date{Day: int(value)})]
	case english.Hour:
		return s.has(clockHour, strconv.Itoa(int(value)%12))
	case english.Bare, english.Count, english.Label: // the number of an id, or a year
		return s.has(idNumber, f.Text) || len(f.Text) > 4 && f.Decimals == 0 && s.has(wholeID, f.Text) ||
			len(f.Text) == len("2027") && s[dayEntry(english.Date{Year: int(value)})]
	default:
		return false
	}
}

// hasID reports whether a source has the id, or each of the ids that it joins.
func (s inventory) hasID(id english.ID) bool {
	if s.has(wholeID, idKey(id.Text)) || id.Ending && s.has(idEnding, idKey(id.Text)) {
		return true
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
// or after the sign of a currency, they may differ only in case.
func idKey(id string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return r == '@' || unicode.Is(unicode.Sc, r) }) {
		return strings.ToLower(id)
	}
	return strings.Join(english.LowerWords(id), "")
}

var (
	digitRun      = regexp.MustCompile(`\d+`)
	trailingWords = regexp.MustCompile(`(?:[-_][a-z]{4,})+$`) // as in LX-204-bound
)

func shapeOf(id string) string { return digitRun.ReplaceAllString(idKey(id), "0") }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// withDecimals writes a value with so many decimals.
func withDecimals(value float64, decimals int) string {
	return strconv.FormatFloat(rounded(value, decimals), 'f', decimals, 64)
}

func negated(number string) string {
	if positive, ok := strings.CutPrefix(number, "-"); ok {
		return positive
	}
	return "-" + number
}
