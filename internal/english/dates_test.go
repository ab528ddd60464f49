package english_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/english"
)

func TestDates(t *testing.T) {
	for text, want := range map[string]string{
		"Due 2027-03-05.":                       "2027-3-5",
		"At 2027-03-05T10:30:00Z":               "2027-3-5",
		"March 5, 2027 or 7 April 2028":         "2027-3-5 2028-4-7",
		"on the 5th of March, or Sept. 21st":    "0-3-5 0-9-21",
		"Mar 05 2027":                           "2027-3-5",
		"March the 5th":                         "0-3-5",
		"since March 2027":                      "2027-3-0",
		"25/03/2027, 03/25/2027 and 2027/03/05": "2027-3-25 2027-3-25 2027-3-5",
		"03/05/2027":                            "",
		"Those 5 may be late in March.":         "",
		"It cost $5 March said.":                "",
		"March 50":                              "",
		"March 10:30":                           "",
		"REF-2027-03-05 and 2027-03-05-B":       "",
		"2027-13-05":                            "",
		"It is in May. 5 are left.":             "",
		"Month: March\n5 parcels":               "",
		"March 5, 1840 parcels":                 "0-3-5",
	} {
		var got []string
		for _, d := range english.New(text).Dates() {
			got = append(got, fmt.Sprintf("%d-%d-%d", d.Year, d.Month, d.Day))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the dates %q, want %q", text, got, want)
		}
	}
}
