package triage

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A diagnosis is what a model says of a failure.
type diagnosis struct {
	reason, fix string
	category    Category
	confidence  float64
}

// readDiagnosis reads a model's call, or else its text. Record is what the model was shown.
func readDiagnosis(step windtunnel.Step, record string) (diagnosis, error) {
	switch {
	case len(step.Calls) == 1 && step.Calls[0].Name == llmTool:
		args := step.Calls[0].Args
		if d, ok := diagnosisOf(fieldsOf(args)); ok && json.Valid(args) {
			return d, nil
		}
		return diagnosis{}, fmt.Errorf("the model's arguments are unreadable: %s", display.Quote(string(args), 200))
	case len(step.Calls) > 0:
		return diagnosis{}, fmt.Errorf("the model did not call %s once: it made %d calls, the first of %s", llmTool, len(step.Calls), display.Quote(step.Calls[0].Name, 100))
	}
	d, err := diagnosisInText(display.Cap(english.StripThinking(step.Text), maxReplyRead), record)
	if err != nil {
		return diagnosis{}, fmt.Errorf("the model did not call %s, and its text %w: %s", llmTool, err, display.Quote(step.Text, 200))
	}
	return d, nil
}

// maxReplyRead is how much of a reply in text is searched.
const maxReplyRead = 16 << 10

// labelledLine matches a line such as "**Category:** recovery".
var labelledLine = regexp.MustCompile("(?im)^[-*#\\s\"]*(reason|category|confidence|fix)[*\"]*\\s*:[*\\s\"`]*(.*?)[*\"`,\\s]*$")

// diagnosisInText reads a JSON object anywhere in text, also one that spells out
// a call, or else labelled lines. What is copied from the record does not count,
// since the agent may have written it.
func diagnosisInText(text, record string) (diagnosis, error) {
	var found []diagnosis
	for i := 0; i < len(text); i++ {
		var object json.RawMessage
		if text[i] != '{' || json.NewDecoder(strings.NewReader(text[i:])).Decode(&object) != nil {
			continue
		}
		d, ok := diagnosisOf(fieldsOf(object))
		if !ok {
			continue // it may hold one, as a call holds its arguments
		}
		if !display.Copied(record, string(object)) {
			found = append(found, d)
		}
		text = text[:i] + text[i+len(object):]
		i--
	}
	if len(found) == 0 {
		found = diagnosesInLines(text, record)
	}
	for _, d := range found {
		if d.category != found[0].category {
			return diagnosis{}, errors.New("gives several categories")
		}
	}
	if len(found) == 0 {
		return diagnosis{}, errors.New("gives no category")
	}
	return found[0], nil
}

// diagnosesInLines returns a diagnosis for each line that gives a category.
func diagnosesInLines(text, record string) []diagnosis {
	fields := map[string]string{}
	var named []string
	for _, line := range labelledLine.FindAllStringSubmatch(text, -1) {
		if label := strings.ToLower(line[1]); label != "category" {
			fields[label] = line[2]
		} else if !display.Copied(record, line[0]) {
			named = append(named, line[2])
		}
	}
	var found []diagnosis
	for _, category := range named {
		fields["category"] = category
		if d, ok := diagnosisOf(fields); ok {
			found = append(found, d)
		}
	}
	return found
}

// fieldsOf returns an object's members as text, by their names in lower case.
func fieldsOf(object json.RawMessage) map[string]string {
	fields := map[string]string{}
	for name, value := range gjson.ParseBytes(object).ForEach {
		fields[strings.ToLower(name.Str)] = value.String()
	}
	return fields
}

// diagnosisOf reads the four fields, and reports whether there is a category among them.
func diagnosisOf(fields map[string]string) (diagnosis, bool) {
	category := strings.ToLower(strings.Trim(fields["category"], " ."))
	confidence, _ := strconv.ParseFloat(strings.TrimSuffix(fields["confidence"], "%"), 64) // one in words counts as 0
	if confidence > 1 {
		confidence /= 100
	}
	return diagnosis{
		reason: fields["reason"], fix: fields["fix"], confidence: confidence,
		category: Category(strings.NewReplacer(" ", "_", "-", "_").Replace(category)),
	}, category != ""
}
