package mockmodel

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/windtunnel/windtunnel/internal/display"
)

const (
	diffLines   = 5   // shown of each side
	diffWidth   = 200 // bytes of a line
	diffContext = 40  // bytes before the first difference in a long line
)

// nearest shows how a request differs from the recorded one that is most like it.
func nearest(trials []recordedTrial, model string, lines []string) string {
	var gone, added []string
	found := false
	for _, trial := range trials {
		for _, e := range trial.Exchanges {
			was, now := e.lines, lines
			if !sameModel(model, e.Request.Model) {
				was, now = slices.Concat([]string{"model: " + e.Request.Model}, was), slices.Concat([]string{"model: " + model}, now)
			}
			if g, a := differing(was, now); !found || len(g)+len(a) < len(gone)+len(added) {
				gone, added, found = g, a, true
			}
		}
	}
	if !found {
		return ""
	}
	return "\ndiff against the nearest (-recorded +asked):" + side("-", gone, added) + side("+", added, gone)
}

// differing returns the lines that only one side has, or if there are none, those that are out of place.
func differing(was, now []string) (gone, added []string) {
	if gone, added = without(was, now), without(now, was); len(gone)+len(added) > 0 {
		return gone, added
	}
	for i := range was {
		if was[i] != now[i] {
			gone, added = append(gone, was[i]), append(added, now[i])
		}
	}
	return gone, added
}

func without(lines, others []string) (rest []string) {
	count := map[string]int{}
	for _, line := range others {
		count[line]++
	}
	for _, line := range lines {
		if count[line]--; count[line] < 0 {
			rest = append(rest, line)
		}
	}
	return rest
}

func side(sign string, lines, opposite []string) string {
	var b strings.Builder
	for i, line := range lines {
		if i == diffLines {
			b.WriteString("\n" + sign + " and more")
			break
		}
		b.WriteString("\n" + sign + " " + display.Line(fromDifference(line, opposite), diffWidth))
	}
	return b.String()
}

// fromDifference drops the start of a long line, as far as an opposite one shares it.
func fromDifference(line string, opposite []string) string {
	shared := 0
	for _, other := range opposite {
		shared = max(shared, display.CommonPrefix(line, other))
	}
	label, _, _ := strings.Cut(line, ": ")
	from := shared - diffContext
	if len(line) <= diffWidth || from <= len(label)+2 {
		return line
	}
	for !utf8.RuneStart(line[from]) {
		from++
	}
	return label + ": ..." + line[from:]
}
