package jsonview

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Documents returns the JSON values of a file: one, or several in a row as in
// JSON lines. A syntax error says where it is.
func Documents(text string) ([]Value, error) {
	if gjson.Valid(text) {
		return []Value{gjson.Parse(strings.TrimSpace(text))}, nil
	}
	if strings.Trim(text, space) == "" {
		return nil, errors.New("the file is empty")
	}
	var docs []Value
	rest := strings.TrimLeft(text, space)
	for rest != "" {
		var doc Value
		gjson.ForEachLine(rest, func(v Value) bool { doc = v; return false })
		if doc.Type != gjson.JSON || !strings.HasPrefix(rest, doc.Raw) || !gjson.Valid(doc.Raw) {
			return nil, syntaxError(text, len(text)-len(rest))
		}
		doc.Index = 0
		docs = append(docs, doc)
		rest = strings.TrimLeft(rest[len(doc.Raw):], space)
	}
	return docs, nil
}

const space = " \t\r\n"

// syntaxError describes what is wrong with the value at text[start:].
func syntaxError(text string, start int) error {
	err := json.NewDecoder(strings.NewReader(text[start:])).Decode(new(struct{}))
	at, cause := start, "want an object or a list"
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		at, cause = start+max(int(syntax.Offset)-1, 0), syntax.Error()
	case errors.Is(err, io.ErrUnexpectedEOF):
		at, cause = len(text), "the file ends in the middle of a value; was it cut short?"
	}
	before := text[:at]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("not JSON at line %d, column %d: %s", strings.Count(before, "\n")+1, column, cause)
}
