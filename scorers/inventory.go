package scorers

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"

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
	percentNumber                  // one that may be a percentage, unlike "$15"
	roundedNumber                  // to fewer decimals, or to tens, hundreds and so on
	wholeID                        // in lower case, without separators
	idNumber                       // a number inside an id, such as the 1042 of INV-1042
	idEnding                       // the last few digits of an id or a long number
	idShape                        // an id with a zero for each digit
	calendarDay                    // as [dayEntry] writes it
	clockHour                      // from 0 to 11
)

func (s inventory) add(kind entryKind, text string) { s[entry{kind, text}] = true }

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
		case s.call.IsError, s.echo != nil && e.kind != calendarDay, e.kind == moneyNumber && s.call.Effect == windtunnel.EffectRead:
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

// addText adds the numbers, ids, dates and times of a text.
func (s inventory) addText(r *reading) {
	for _, f := range r.text().Figures() {
		s.addFigure(f)
	}
	for _, id := range r.text().IDs() {
		s.addID(id)
	}
	for line := range strings.Lines(r.plain) {
		if !hasDigit(line) {
			continue
		}
		s.addSpellings(line)
		s.addDates(looseDates(line))
		for _, m := range clockTime.FindAllStringSubmatch(line, -1) {
			hour, _ := strconv.Atoi(m[1])
			s.add(clockHour, strconv.Itoa(hour%12))
		}
	}
	for part := range r.idParts() {
		s.add(idNumber, part)
	}
	for _, m := range inCents.FindAllStringSubmatch(r.plain, -1) {
		s.add(moneyNumber, string(exactjson.CanonicalNumber(json.Number(m[1]+"e-2"))))
	}
	s.addDates(r.text().Dates())
}

// addFigure adds a number in each role that it may have, and the ways to round it.
func (s inventory) addFigure(f english.Figure) {
	if f.ListMarker || f.InWords && f.Role == english.Bare {
		return
	}
	s.add(anyNumber, f.Value)
	value, ok := sizeOf(f)
	// Any word after a number makes it a Count, so only a small one is taken for a count: "12 seats", but not "300 total".
	isOpen := f.Role == english.Bare || f.Role == english.Label || f.Role == english.Count && !isCount(value)
	if isOpen || f.Role == english.Money {
		s.add(moneyNumber, f.Value)
	}
	if isOpen || f.Role == english.Percent || f.Role == english.Count {
		s.add(percentNumber, f.Value)
	}
	if f.Role == english.Ordinal {
		s[dayEntry(english.Date{Month: unsaid, Day: int(value)})] = true
	}
	if !ok || f.Role == english.DatePart {
		return
	}
	for decimals := range min(f.Decimals, 5) {
		s.add(roundedNumber, withDecimals(value, decimals))
	}
	for zeros := 1; math.Abs(value) >= math.Pow10(zeros+1); zeros++ { // two digits are left at least
		s.add(roundedNumber, withDecimals(rounded(value, -zeros), 0))
	}
}

// hasFigure reports whether a source has the number, in a role that fits.
func (s inventory) hasFigure(f english.Figure) bool {
	kind := anyNumber
	switch f.Role {
	case english.Money:
		kind = moneyNumber
	case english.Percent:
		kind = percentNumber
	default:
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
	case english.Percent: // 0.3 is 30%
		return ok && s.has(anyNumber, strconv.FormatFloat(rounded(value/100, f.Decimals+2), 'f', -1, 64))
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
