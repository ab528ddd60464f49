package english_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/english"
)

func TestRolesOfFigures(t *testing.T) {
	for role, texts := range map[english.Role][]string{
		english.Bare:      {"It is 75.", "Total 340", `"sum": 12500`},
		english.Money:     {"$75", "-$75", "75 euros", "EUR 75", "75 USD", "75€"},
		english.Percent:   {"15%", "15 per cent"},
		english.Measure:   {"24 hours", "24h", "5 business days", "a 30-day trial", "5kg"},
		english.Count:     {"3 parcels", "three parcels", "both parcels"},
		english.Label:     {"#1042", "ID: 77", "at Pier 204", "81234567"},
		english.Ending:    {"ending in 4821", "ends with 4821", "last four digits: 4821", "**** 4821", "••4821"},
		english.Ordinal:   {"the 20th", "May 3, 4 or 6", "May 3-6"},
		english.Hour:      {"3pm", "3 PM", "at 3 p.m."},
		english.DatePart:  {"May 3", "3 May 2027"},
		english.Numbering: {"1. Pay", "see step 4", "Parcel 2: lamp", "| 1 | lamp |"},
	} {
		for _, text := range texts {
			if got := english.New(text).Figures(); len(got) == 0 || got[len(got)-1].Role != role {
				t.Errorf("%q has %+v, want the last in role %d", text, got, role)
			}
		}
	}
}

func TestIDs(t *testing.T) {
	for text, want := range map[string]string{
		"Order **#K447** and TK‑3, for ann@example.org.": "K447 TK-3 ann@example.org",
		"QZ8TRM/7KQWBZ and gift\\_7781":                  "QZ8TRM 7KQWBZ gift_7781",
		"zip 02139, call 555-010-7788":                   "02139 555-010-7788",
		"gate B7 has an MP3":                             "B7? MP3?",
		"2027-04-09T15:00:00.250Z, 9-Apr-2027, 04/09/27": "",
		"24h 4K 256GB 5000MAH 2nd 3pm 24/7 10-20 2h30m":  "",
		"COVID-19, SHA-256, 1920x1080, €75,50, USD75":    "",
		"builds/8812, a/issues/7, HTTP/2, 3/5, p95":      "8812 7?",
		"version 2.1.43 of 31.12.27, hash abcdefa1":      "2.1.43 abcdefa1",
		"RS256 on x86_64, at 17C or 12-21C":              "RS256? x86_64? 17C",
		"a well-known e-mail":                            "",
	} {
		var got []string
		for _, id := range english.New(text).IDs() {
			got = append(got, id.Text+map[bool]string{false: "?"}[id.Sure])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the ids %q, want %q", text, got, want)
		}
	}
}

func TestExamples(t *testing.T) {
	for text, want := range map[string]bool{
		"a code, e.g., AB-123":               true,
		"a code (for instance AB-123)":       true,
		"The format is AB-123.":              true,
		`It looks like "AB-123".`:            true,
		"It looks like AB-123 is late.":      false,
		"For example, AB-123 has shipped.":   false,
		"a code (e.g. yours) and AB-123":     false,
		"Any code, e.g. yours. I see AB-123": false,
		"Write to example@AB-123.org":        false,
	} {
		if ids := english.New(text).IDs(); len(ids) != 1 || ids[0].Example != want {
			t.Errorf("%q has %+v, want one id with Example %t", text, ids, want)
		}
	}
}

func TestDaySpans(t *testing.T) {
	for text, want := range map[string][]int{
		"within two weeks, or 3 days": {3, 14}, "tomorrow": {1}, "at 01:00+1": {1}, "3 parcels in 5 hours, 2 + 1": nil,
	} {
		if got := english.New(text).DaySpans(); !slices.Equal(got, want) {
			t.Errorf("%q has the spans %v, want %v", text, got, want)
		}
	}
}

func FuzzFiguresAndIDs(f *testing.F) {
	for _, seed := range []string{"", "e.g.", "for example", "-$05 May 3, 4 | 1 | 7KQWBZ/x-0774", "format is", "7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		text := english.New(s)
		for _, figure := range text.Figures() {
			_ = s[figure.Start:figure.End]
		}
		for _, id := range text.IDs() {
			_ = s[id.Start:id.End]
		}
		_ = fmt.Sprint(text.StatedDates(), text.DaySpans())
	})
}
