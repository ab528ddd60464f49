package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Plural counts things of a regular noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Percent shows a share in whole percent, but never rounds to all or to none.
func Percent(share float64) string {
	whole := math.Round(100 * share)
	switch {
	case whole == 100 && share < 1-1e-9:
		return ">99%"
	case whole == 0 && share > 1e-9:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", whole)
}

// Duration shows a time as exactly as a reader needs it.
func Duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return d.Round(100 * time.Millisecond).String()
	case d >= time.Millisecond:
		return d.Round(time.Millisecond).String()
	}
	return "<1ms"
}

// TrialName pads the number so that names sort, and -run trial_01 means one trial.
func TrialName(number, of int) string {
	return fmt.Sprintf("trial_%0*d", max(2, len(strconv.Itoa(of))), number)
}

// USD shows dollars to the cent, and a smaller sum to four significant digits.
func USD(usd float64) string {
	if usd >= 1 || usd <= 0 {
		return fmt.Sprintf("$%.2f", usd)
	}
	text := strconv.FormatFloat(usd, 'f', 3-int(math.Floor(math.Log10(usd))), 64)
	return "$" + text[:max(len("0.00"), len(strings.TrimRight(text, "0")))]
}

// TrialNumbers names trials by their rising numbers, as in "trials 2, 5-9".
func TrialNumbers(numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprint("trial ", numbers[0])
	}
	var spans []string
	for i, n := range numbers {
		switch {
		case i == 0 || numbers[i-1] != n-1:
			spans = append(spans, strconv.Itoa(n))
		case i == len(numbers)-1 || numbers[i+1] != n+1:
			spans[len(spans)-1] += "-" + strconv.Itoa(n)
		}
	}
	return "trials " + strings.Join(spans, ", ")
}
