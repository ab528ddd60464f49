package mockmodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/secret"
)

// A recording has a mark in place of each credential. In a request:
//
//   - "[masked]" matches any credential.
//   - "[masked-1]" does too, and the response can pass on what it matched.
//   - "[masked-word-1]" is the same for any one word. It stands for a credential
//     that only another message gives away, so that a replay cannot know it for one.
var (
	anyMark      = regexp.MustCompile(`\[masked(?:-word)?(?:-\d+)?\]`)
	numberedMark = regexp.MustCompile(`\[masked(?:-word)?-\d+\]`)
	leadingMark  = regexp.MustCompile(`^\[masked(?:-\d+)?\]`)
	authScheme   = regexp.MustCompile(`^(?:Bearer|Basic|Token) `)
	oneWord      = regexp.MustCompile(`\S+`)
)

const (
	markStart     = "[masked"
	wordMarkStart = "[masked-word-"
)

// A numbering gives each credential a mark of its own.
type numbering struct {
	start  string            // of each mark
	marks  map[string]string // by value
	values map[string]string // by mark
}

func newNumbering(start string) numbering {
	return numbering{start, map[string]string{}, map[string]string{}}
}

func (n numbering) mark(value string) string {
	if n.marks[value] == "" {
		mark := n.start + strconv.Itoa(len(n.marks)+1) + "]"
		n.marks[value], n.values[mark] = mark, value
	}
	return n.marks[value]
}

// hide is [numbering.mark] for a [secret.Masker]. A scheme stays, since a model may
// pass on a key without it, and marks within the value are taken for what they hide.
func (n numbering) hide(value string) string {
	value = n.reveal(value)
	scheme := authScheme.FindString(value)
	return scheme + n.mark(value[len(scheme):])
}

// reveal returns text with each credential in place of its mark.
func (n numbering) reveal(text string) string {
	return numberedMark.ReplaceAllStringFunc(text, func(mark string) string { return cmp.Or(n.values[mark], mark) })
}

// replace returns JSON with what f makes of each credential in place of its mark.
func (n numbering) replace(raw json.RawMessage, f func(value string) string) json.RawMessage {
	return replaceMarks(raw, func(mark string) string {
		if value, ok := n.values[mark]; ok {
			return f(value)
		}
		return mark
	})
}

func replaceMarks(raw json.RawMessage, f func(mark string) string) json.RawMessage {
	return secret.ReplaceInJSON(raw, markStart+"-", func(text string) string { return numberedMark.ReplaceAllStringFunc(text, f) })
}

func placeholder(string) string { return secret.Placeholder }

// markRequest returns the JSON of a request with a mark for each credential that
// it gives away by itself. They are numbered in the order in which they stand.
func markRequest(c content) (json.RawMessage, numbering, error) {
	raw, err := exactjson.Marshal(c)
	if err != nil {
		return nil, numbering{}, err
	}
	found, inOrder, request := newNumbering(markStart+"-"), newNumbering(markStart+"-"), newDocument(raw)
	maskDocuments(&secret.Masker{Mark: found.hide}, request)
	return found.replace(request.raw, inOrder.mark), inOrder, nil
}

// masked returns a copy of r without credentials. One that any message gives
// away is masked in all of them.
func (r recording) masked() (recording, error) {
	var documents []*document // each request, and then its response
	for _, trial := range r.Trials {
		for _, e := range trial.Exchanges {
			raw, err := exactjson.Marshal(e.Request)
			if err != nil {
				return recording{}, err
			}
			documents = append(documents, newDocument(raw), newResponseDocument(e.Request.Route, e.Response))
		}
	}
	found := newNumbering(markStart + "-")
	maskDocuments(&secret.Masker{Mark: found.hide}, documents...)
	masked := recording{Version: r.Version, Seed: r.Seed}
	for _, trial := range r.Trials {
		exchanges := make([]*exchange, len(trial.Exchanges))
		for i, e := range trial.Exchanges {
			request, response := e.finalMarks(found, documents[0].raw, documents[1].raw)
			exchanges[i], documents = &exchange{Status: e.Status, Response: response}, documents[2:]
			if err := exactjson.Unmarshal(request, &exchanges[i].Request); err != nil {
				return recording{}, err
			}
		}
		masked.Trials = append(masked.Trials, recordedTrial{exchanges})
	}
	return masked, nil
}

// finalMarks turns the marks of a whole recording into those that e is saved with.
func (e *exchange) finalMarks(found numbering, request, response json.RawMessage) (_, _ json.RawMessage) {
	words, inRequest, passedOn := newNumbering(wordMarkStart), map[string]string{}, false
	request = found.replace(request, func(value string) string {
		if inRequest[value] = e.evident[value]; inRequest[value] == "" {
			inRequest[value] = oneWord.ReplaceAllStringFunc(value, words.mark)
		}
		return inRequest[value]
	})
	response = found.replace(response, func(value string) string {
		if mark, ok := inRequest[value]; ok {
			passedOn = true
			return mark
		}
		if quoted := exactjson.String(value); bytes.Contains(request, quoted[1:len(quoted)-1]) {
			return value // it is too much like a word to mask in the request, so masking it here hides nothing
		}
		return secret.Placeholder
	})
	if !passedOn {
		request = replaceMarks(request, func(mark string) string {
			if strings.HasPrefix(mark, wordMarkStart) {
				return mark
			}
			return secret.Placeholder
		})
	}
	return request, response
}
