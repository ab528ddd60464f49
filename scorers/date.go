package scorers

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// A writtenDate is a date in English words. Tools give dates as 2026-03-05, and
// an agent that writes "March 5, 2026" has invented neither 5 nor 2026.
type writtenDate struct {
	start, end int
	iso        string // as much of the ISO form as was written: "2026-03-05", "-03-05" or "2026-03"
}

const months = "jan feb mar apr may jun jul aug sep oct nov dec"

var datePattern = regexp.MustCompile(`(?i)\b(?:(?P<dayBefore>\d{1,2})(?:st|nd|rd|th)?(?: of)? )?` +
	`(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?` +
	`(?: (?P<dayAfter>\d{1,2})(?:st|nd|rd|th)?\b)?(?:,? (?P<year>\d{4})\b)?`)

func writtenDates(text string) []writtenDate {
	var dates []writtenDate
	for _, m := range datePattern.FindAllStringSubmatchIndex(text, -1) {
		group := func(name string) string { return string(datePattern.ExpandString(nil, "$"+name, text, m)) }
		iso := fmt.Sprintf("%s-%02d", group("year"), strings.Index(months, strings.ToLower(group("month")[:3]))/4+1)
		if day := cmp.Or(group("dayBefore"), group("dayAfter")); day != "" {
			iso += fmt.Sprintf("-%02s", day)
		}
		dates = append(dates, writtenDate{m[0], m[1], iso})
	}
	return dates
}
