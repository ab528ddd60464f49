package english

// timeAt reads a time of day that starts at token i: 18:30, "6:30 PM", "6pm". It
// returns the minutes since midnight and the token after. A bare 6:30 or 10:30 is not
// read, since it may be morning or evening.
func (t *Text) timeAt(i int) (minutes, next int, ok bool) {
	k := t.token(i)
	if k.kind != digits && k.kind != numeral || k.has(bound) || k.end-k.start > 2 {
		return 0, 0, false
	}
	hour, next := t.digitsAt(i, 1, 2), i+1
	hasMinutes := t.word(next) == ":" && t.token(next).has(bound)
	if hasMinutes {
		minutes, next = t.digitsAt(next+1, 2, 2), next+2
	}
	if t.word(next) == ":" && t.word(next+1) == "00" {
		next += 2
	}
	half := t.word(next)
	if t.word(next+1) == "." && t.word(next+2) == "m" {
		half, next = half+"m", next+2
	}
	if half == "am" || half == "pm" {
		return (hour%12+when(half == "pm", 12))*60 + minutes, next + 1, hour >= 1 && hour <= 12
	}
	return hour*60 + minutes, next, hasMinutes && (k.text[0] == '0' || hour > 12) && !t.token(next).has(bound)
}

// markMoments flags the tokens of a fact at which a date or a time of day starts.
func (t *Text) markMoments() {
	for i := range t.tokens {
		_, _, isDate := t.dateAt(i)
		if _, _, isTime := t.timeAt(i); isDate || isTime {
			t.tokens[i].flags |= opensMoment
		}
	}
}

// matchMoment reports whether the text at token i has the date or the time that
// the fact f has at token k, in any form. It returns the token after it in each.
func (t *Text) matchMoment(i int, f *Text, k int) (next, nextInFact int, ok bool) {
	if want, nextInFact, isDate := f.dateAt(k); isDate {
		got, next, ok := t.dateAt(i)
		if ok && got.Year == 0 && want.Day != 0 {
			got.Year = t.yearNear(i)
		}
		// A year may go without saying, but then the day must be there.
		return next, nextInFact, ok && got.Agrees(want) && (want.Day == 0 && got.Year != 0 || want.Day != 0 && got.Day != 0)
	}
	want, nextInFact, _ := f.timeAt(k)
	got, next, ok := t.timeAt(i)
	return next, nextInFact, ok && got == want
}

// yearNear returns a year that stands alone close to token i, as in "In 2027, it is on March 5", or 0.
func (t *Text) yearNear(i int) int {
	const reach = 12
	for j := i - reach; j < i+reach; j++ {
		if year := t.yearAt(j); year != 0 && !t.token(j+1).has(bound) && !t.token(j).has(bound) && !t.isCurrencyAt(j-1) {
			return year
		}
	}
	return 0
}
