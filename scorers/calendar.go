package scorers

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"time"

	"github.com/windtunnel/windtunnel/internal/english"
)

// unsaid stands for the year or the month of a date that a source gave without it.
const unsaid = -1

// looseDate has the dates that [english.Text.Dates] leaves alone: 5/3, 05.03.27 and 20270305.
var looseDate = regexp.MustCompile(`\b(?:(\d\d?)/(\d\d?)|(\d\d?)[.-](\d\d?)[.-]\d\d(?:\d\d)?|(?:19|20)\d\d(\d\d)(\d\d))(?:\b|T)`)

func dayEntry(d english.Date) entry {
	return entry{calendarDay, fmt.Sprint(d.Year, d.Month, d.Day)}
}

// looseDates returns each [looseDate] of a line in both readings, day first and month first.
func looseDates(line string) (dates []english.Date) {
	for _, m := range looseDate.FindAllStringSubmatch(line, -1) {
		first, _ := strconv.Atoi(m[1] + m[3] + m[5])
		second, _ := strconv.Atoi(m[2] + m[4] + m[6])
		dates = append(dates, english.Date{Month: first, Day: second}, english.Date{Month: second, Day: first})
	}
	return dates
}

// addDates adds each date, and each way to leave a part of it out.
func (s inventory) addDates(dates []english.Date) {
	for _, d := range dates {
		d.Year = cmp.Or(d.Year, unsaid)
		for _, part := range []english.Date{d, {Month: d.Month, Day: d.Day}, {Year: d.Year, Month: d.Month}, {Year: d.Year}, {Day: d.Day}} {
			s[dayEntry(part)] = true
		}
	}
}

// hasDate reports whether a source has the date, or has it without a year, or has only "the 5th".
func (s inventory) hasDate(d english.Date) bool {
	return s[dayEntry(d)] || s[dayEntry(english.Date{Year: unsaid, Month: d.Month, Day: d.Day})] ||
		s[dayEntry(english.Date{Month: unsaid, Day: d.Day})]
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
