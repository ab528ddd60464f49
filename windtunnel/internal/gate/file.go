package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/jsonview"
)

// maxTrials is the most trials that a file may give a scenario.
const maxTrials = 1_000_000

// Load reads a file that [Baseline.Save] wrote.
func Load(path string) (*Baseline, error) {
	text, err := disk.ReadJSON(path)
	if err != nil {
		return nil, err
	}
	b, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as a baseline: %w", path, err)
	}
	return b, nil
}

// encode gives each scenario one line, so that a diff shows which ones changed.
func (b *Baseline) encode() ([]byte, error) {
	lines := make([]string, len(b.entries))
	for i, e := range b.entries {
		line, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		lines[i] = "    " + string(line)
	}
	return fmt.Appendf(nil, "{\n  \"windtunnel_baseline\": 1,\n  \"label\": %s,\n  \"scenarios\": [\n%s\n  ]\n}\n",
		exactjson.String(b.label), strings.Join(lines, ",\n")), nil
}

// A parser is strict, because a count that was read as zero would lower the bar.
type parser struct{ jsonview.Reader }

func parse(text string) (*Baseline, error) {
	documents, err := jsonview.Documents(text)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 || !jsonview.Members(documents[0]).Has("windtunnel_baseline") {
		return nil, errors.New(`it is not one JSON object with the field "windtunnel_baseline"`)
	}
	var p parser
	root, b := jsonview.Members(documents[0]), &Baseline{}
	if p.Version(root, "windtunnel_baseline") {
		b.label = p.OptionalText(root, "label")
		p.Each(root, "scenarios", true, func(o jsonview.Object) { b.entries = append(b.entries, p.entry(o)) })
	}
	if len(p.Faults) > 0 {
		return nil, fmt.Errorf("%s: %s", p.Faults[0].Path, p.Faults[0].Message)
	}
	if len(b.entries) == 0 {
		return nil, errors.New("it lists no scenario")
	}
	slices.SortFunc(b.entries, byName)
	for i, e := range b.entries[1:] {
		if byName(b.entries[i], e) == 0 {
			return nil, fmt.Errorf("it lists the scenario %q twice; keep one line", jsonview.Shown(e.Name))
		}
	}
	return b, nil
}

func (p *parser) entry(o jsonview.Object) entry {
	e := entry{
		Name: p.Name(o, "name"), Test: p.OptionalText(o, "test"), count: p.count(o),
		effort: effort{p.Number(o, "mean_tokens"), p.Number(o, "mean_cost_usd"), p.Number(o, "mean_latency_ms")},
	}
	p.Within(o, "anchor", false, func(o jsonview.Object) { e.Anchor = new(p.count(o)) })
	if scripted := p.Flag(o, "scripted"); scripted != nil {
		e.Scripted = *scripted
	}
	return e
}

func (p *parser) count(o jsonview.Object) count {
	whole := func(name string, least, most int) int {
		v := p.Number(o, name)
		if v == nil || *v != math.Trunc(*v) || *v < float64(least) || *v > float64(most) {
			p.Wrong(name, o.Member(name), fmt.Sprintf("a whole number from %d to %d", least, most))
			return least
		}
		return int(*v)
	}
	trials := whole("trials", 1, maxTrials)
	return count{whole("passed", 0, trials), trials}
}
