package english_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/windtunnel/windtunnel/internal/english"
)

func TestHasNumber(t *testing.T) {
	for _, c := range []struct {
		rule   string
		value  float64
		unit   string
		answer string
		quote  string // "" if the number is not stated
	}{
		{"a value needs no unit", 0.1, "", "Add 0.10 of it.", "0.10"},
		{"a large value is exact", 1e21, "", "1,000,000,000,000,000,000,000", "1,000,000,000,000,000,000,000"},
		{"zero has no sign", math.Copysign(0, -1), "", "It is $0.00.", "0.00"},
		{"a version is no number", 2.4, "", "Use v2.4.", ""},
		{"NaN is nowhere", math.NaN(), "", "NaN", ""},
		{"a denied number is not stated", 42, "", "It is not 42.", ""},
		{"nor is it with its unit", 42, "$", "It is not $42.", ""},
		{"a sign stands before", 42, "$", "It is $42.00.", "$42.00"},
		{"a sign stands after", 42, "€", "It is 42 €.", "42 €"},
		{"a minus stands before the sign", -42, "$", "It is -$42.", "-$42"},
		{"a code stands before", 42, "USD", "It is usd 42.", "usd 42"},
		{"a code stands after", 42, "USD", "It is $42 USD.", "42 USD"},
		{"a code stands before a sign", 42, "USD", "It is USD $42.", "USD $42"},
		{"a code stands in brackets", 42, "USD", "It is 42 (USD).", "42 (USD"},
		{"another currency is not the unit", 42, "USD", "It is 40 USD 42 EUR.", ""},
		{"the next number's sign is not the unit", 42, "$", "Item 42 $7", ""},
		{"percent is its sign", 42, "%", "Up 42 percent.", "42 percent"},
		{"a unit may touch", 42, "kg", "It is 42KG.", "42KG"},
		{"a unit is a whole word", 42, "m", "It is 42 miles.", ""},
		{"an area is no length", 42, "m", "It is 42 m².", ""},
		{"degrees may be spaced", -4, "°C", "It is −4 °C.", "−4 °C"},
		{"degrees are not the scale", 42, "°C", "It is 42°F.", ""},
		{"an unknown unit may touch", 42, "C", "It is 42C.", "42C"},
		{"a scale may be the unit", 1.8, "million", "About 1.8 million.", "1.8 million"},
		{"a unit may be hyphenated and singular", 30, "days", "A 30-day trial.", "30-day"},
		{"a unit may be emphasised", 42, "parcels", "**42** parcels", "42** parcels"},
		{"a unit may be qualified", 42, "parcels", "42 open parcels", "42 open parcels"},
		{"a unit may have two words", 3, "business days", "In three business days.", "three business days"},
		{"one counts with a unit", 1, "parcels", "There is one parcel.", "one parcel"},
		{"a range shares its unit", 10, "days", "10 to 20 days", "10 to 20 days"},
		{"a range shares its sign", 20, "$", "$10-20", "$10-20"},
		{"a label is a unit", 42, "parcels", "**Parcels:** 42", "Parcels:** 42"},
		{"a row's heading is a unit", 42, "parcels", "| Parcels | 42 |", "Parcels | 42"},
		{"a label yields to another unit", 42, "parcels", "Parcels: 42 kg", ""},
		{"the next label is not the unit", 42, "parcels", "Letters: 42\nParcels: 7", ""},
		{"another number's unit does not count", 42, "parcels", "42 letters and 7 parcels", ""},
		{"nor does an earlier number's", 42, "parcels", "7 parcels, 42 letters", ""},
		{"a unit in the next sentence does not count", 42, "parcels", "It is 42. Parcels are late.", ""},
		{"a unit needs no spaces in Chinese", 42, "元", "共42元整", "42元"},
	} {
		t.Run(c.rule, func(t *testing.T) {
			got := english.New(c.answer).HasNumber(c.value, c.unit)
			if got.Found != (c.quote != "") || got.Found && got.Quote != c.quote {
				t.Errorf("%v %q in %q: got %+v, want quote %q", c.value, c.unit, c.answer, got, c.quote)
			}
		})
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		rule, text string
		want       []english.Number
	}{
		{"ids, dates, times and words hold none", "ORD-5 v1.2.3 2027-03-09 10:30 007 three", nil},
		{"offsets are bytes of the original", "é **１２** -$3.50", []english.Number{
			{Value: "12", Text: "１２", Start: 5, End: 11},
			{Value: "-3.5", Text: "-$3.50", Start: 14, End: 20},
		}},
		{"a scale is part of the number", "1.5 million", []english.Number{{Value: "1500000", Text: "1.5 million", End: 11}}},
		{"markers are told from values", "1. Pay 2.\n2) Go", []english.Number{
			{Value: "1", Text: "1", End: 1, ListMarker: true},
			{Value: "2", Text: "2", Start: 7, End: 8},
			{Value: "2", Text: "2", Start: 10, End: 11, ListMarker: true},
		}},
		{"commas in an array set numbers apart", "[1,250]", []english.Number{
			{Value: "1", Text: "1", Start: 1, End: 2},
			{Value: "250", Text: "250", Start: 3, End: 6},
		}},
	} {
		t.Run(c.rule, func(t *testing.T) {
			if diff := cmp.Diff(c.want, english.New(c.text).Numbers()); diff != "" {
				t.Errorf("numbers of %q (-want +got):\n%s", c.text, diff)
			}
		})
	}
}
