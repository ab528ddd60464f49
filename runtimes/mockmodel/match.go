package mockmodel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// A liveRequest is a request that a replay is asked, in each form that a recording may have it in.
type liveRequest struct {
	lines       []string   // with every credential as "[masked]", for showing
	forms       [][]string // the lines of each form, the most telling first
	credentials numbering
}

func newLiveRequest(asked content, hasNamespaces bool, ignore []*regexp.Regexp) (liveRequest, error) {
	marked, credentials, err := markRequest(asked)
	if err != nil {
		return liveRequest{}, err
	}
	// Older recordings mask only what lines does.
	live := liveRequest{lines: asked.lines(ignore), credentials: credentials}
	live.forms = [][]string{live.lines}
	if hasNamespaces {
		live.forms = append(live.forms, asked.withEmptyNamespaces().lines(ignore))
	}
	if !bytes.Contains(marked, []byte(markStart)) {
		return live, nil
	}
	var numbered, plain content
	if err := errors.Join(exactjson.Unmarshal(marked, &numbered), exactjson.Unmarshal(credentials.replace(marked, placeholder), &plain)); err != nil {
		return liveRequest{}, err
	}
	live.lines = plain.lines(ignore)
	live.forms = append([][]string{numbered.lines(ignore), live.lines}, live.forms...)
	return live, nil
}

// matches reports whether the request is the one that e recorded.
func (l liveRequest) matches(e *exchange) bool { return l.match(e) != nil }

// match returns what stands in the request for each mark of the recorded one, or nil if they differ.
func (l liveRequest) match(e *exchange) map[string]string {
	for _, lines := range l.forms {
		matched := map[string]string{}
		if slices.EqualFunc(e.lines, lines, func(recorded, live string) bool { return matchLine(recorded, live, matched) }) {
			return matched
		}
	}
	return nil
}

// matchLine reports whether two lines are equal but for their marks, and notes what each recorded mark matched first.
func matchLine(recorded, live string, matched map[string]string) bool {
	if !strings.Contains(recorded, markStart) {
		return recorded == live
	}
	between := anyMark.Split(recorded, -1)
	live, ok := strings.CutPrefix(live, between[0])
	for i, mark := range anyMark.FindAllString(recorded, -1) {
		next := between[i+1]
		text := leadingMark.FindString(live)
		switch {
		case strings.HasPrefix(live, mark):
			text = mark
		case !strings.HasPrefix(mark, wordMarkStart):
		case i+2 == len(between):
			text = strings.TrimSuffix(live, next)
		case live != "":
			text = live[:1+strings.Index(live[1:], next)]
		}
		if !ok || text == "" || strings.ContainsAny(text, " \t\n\"") {
			return false
		}
		matched[mark] = cmp.Or(matched[mark], text)
		live, ok = strings.CutPrefix(live[len(text):], next)
	}
	return ok && live == ""
}

// response returns the recorded response with the credentials of this request in place of its marks.
func (l liveRequest) response(e *exchange) (body []byte, err error) {
	matched := l.match(e)
	body = replaceMarks(exactjson.AppendCompact(nil, e.Response), func(mark string) string {
		if matched[mark] == "" {
			err = fmt.Errorf("the recorded response passes on the credential %s, which is not in the part of the request that is compared", mark)
		}
		return l.credentials.reveal(matched[mark])
	})
	return body, err
}
