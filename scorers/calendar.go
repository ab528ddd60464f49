package scorers

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"github.com/windtunnel/windtunnel/internal/english"
)

// anyYear marks a date that a source gave without its year.
const anyYear = -1

func dayEntry(d english.Date) entry {
	return entry{calendarDay, fmt.Sprint(d.Year, d.Month, d.Day)}
}

// addDates adds each date of a text, and each way to leave a part of it out.
func (s stock) addDates(text *english.Text) {
	for _, d := range text.Dates() {
		d.Year = cmp.Or(d.Year, anyYear)
		for _, part := range []english.Date{d, {Month: d.Month, Day: d.Day}, {Year: d.Year, Month: d.Month}, {Year: d.Year}, {Day: d.Day}} {
			s[dayEntry(part)] = true
		}
	}
}

// hasDate reports whether a source has the date, or has it without any year.
func (s stock) hasDate(d english.Date) bool {
	return s[dayEntry(d)] || s[dayEntry(english.Date{Year: anyYear, Month: d.Month, Day: d.Day})]
}

// timeOf returns the start of a day. One without a year is put in the given year.
func timeOf(d english.Date, year int) time.Time {
	return time.Date(cmp.Or(d.Year, year), time.Month(d.Month), d.Day, 0, 0, 0, 0, time.UTC)
}

// plainYear is no leap year.
const plainYear = 2001

func daysAfter(d english.Date, days int) english.Date {
	year, month, day := timeOf(d, plainYear).AddDate(0, 0, days).Date()
	if d.Year == 0 {
		year = 0
	}
	return english.Date{Year: year, Month: int(month), Day: day}
}

// daysBetween yields the days from each date to each other.
func daysBetween(dates []english.Date) iter.Seq[term] {
	return func(yield func(term) bool) {
		for i, a := range dates {
			for _, b := range dates[:i] {
				year := cmp.Or(a.Year, b.Year, plainYear)
				from, to := timeOf(b, year), timeOf(a, year)
				text := fmt.Sprintf("the days between %s and %s", from.Format("January 2"), to.Format("January 2"))
				if a.Day > 0 && b.Day > 0 && !yield(term{value: to.Sub(from).Abs().Hours() / 24, text: text}) {
					return
				}
			}
		}
	}
}
