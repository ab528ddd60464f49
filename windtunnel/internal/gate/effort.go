package gate

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/windtunnel/internal/digest"
	"github.com/windtunnel/windtunnel/windtunnel/store"
)

// An effort is what one trial takes on average. A figure that is not known is nil.
type effort struct {
	Tokens *float64 `json:"mean_tokens"`
	USD    *float64 `json:"mean_cost_usd"`
	Millis *float64 `json:"mean_latency_ms"`
}

func effortOf(b store.Batch) effort {
	return effort{rounded(digest.Tokens(b)), rounded(digest.JudgedCost(b).Mean()), rounded(digest.Millis(b))}
}

// rounded keeps four significant digits. The others are noise, and would only lengthen a diff.
func rounded(v *float64) *float64 {
	if v == nil {
		return nil
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(*v, 'g', 4, 64), 64) // it reads whatever FormatFloat writes
	return &short
}

// An effortChange sets the mean effort of the compared scenarios against the baseline's.
type effortChange struct {
	Before effort `json:"baseline"`
	After  effort `json:"candidate"`
}

// compareEffort averages each figure over the scenarios that have it on both sides.
// The cost must be known for all, since the missing one may be the dearest.
func compareEffort(compared []*change) (c effortChange) {
	means := func(figure func(effort) *float64, least int) (before, after *float64) {
		var sumBefore, sumAfter float64
		n := 0
		for _, ch := range compared {
			if was, is := figure(ch.Before.effort), figure(ch.After.effort); was != nil && is != nil {
				sumBefore, sumAfter, n = sumBefore+*was, sumAfter+*is, n+1
			}
		}
		if n < max(1, least) {
			return nil, nil
		}
		return rounded(new(sumBefore / float64(n))), rounded(new(sumAfter / float64(n)))
	}
	c.Before.Tokens, c.After.Tokens = means(func(e effort) *float64 { return e.Tokens }, 1)
	c.Before.USD, c.After.USD = means(func(e effort) *float64 { return e.USD }, len(compared))
	c.Before.Millis, c.After.Millis = means(func(e effort) *float64 { return e.Millis }, 1)
	return c
}

// String gives each figure that is known with its change, as in "1200 tokens (+4%), 1.5s (-2%)".
func (c effortChange) String() string {
	var parts []string
	add := func(before, after *float64, show func(float64) string) {
		if growth := digest.Growth(before, after); growth != nil {
			parts = append(parts, show(*after)+" ("+digest.Signed(*growth)+")")
		}
	}
	add(c.Before.USD, c.After.USD, display.USD)
	add(c.Before.Tokens, c.After.Tokens, func(n float64) string { return fmt.Sprintf("%.0f tokens", n) })
	if c.After.Millis != nil && *c.After.Millis >= 1 { // less is the harness's own noise
		add(c.Before.Millis, c.After.Millis, func(ms float64) string { return display.Duration(time.Duration(ms * float64(time.Millisecond))) })
	}
	return strings.Join(parts, ", ")
}
