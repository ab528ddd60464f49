package english

import "slices"

// A purpose is what a message as a whole is for. It tells what "will be" means there.
type purpose uint8

const (
	informing  purpose = iota
	confirming         // it says that something has been done
	proposing          // it asks the user to agree, so what will happen depends on that
)

// Proposes reports whether the text asks the user for a go-ahead.
func (t *Text) Proposes() bool { return t.purpose() == proposing }

// readPurpose reads the purpose of the text.
func (t *Text) readPurpose() purpose {
	found := informing
	for i := range t.tokens {
		if t.asksToGoAhead(i) {
			return proposing
		}
		if t.reportsDeed(i) {
			found = confirming
		}
	}
	return found
}

// asksToGoAhead reports whether token i is the key word of "please confirm", "shall I" or "reply yes".
func (t *Text) asksToGoAhead(i int) bool {
	switch previous := t.token(i - 1); t.word(i) {
	case "confirm", "approve":
		return previous.in("please", "you")
	case "proceed":
		return previous.in("i", "we") || previous.text == "to" && t.token(i-2).in("like", "want", "wish", "me", "yes", `"`)
	case "ahead":
		return t.token(i-2).in("i", "to")
	case "shall", "should":
		return t.word(i+1) == "i" && t.startsSentence(i)
	case "yes":
		return t.word(i+1) == "/" || slices.ContainsFunc(t.tokens[max(0, i-3):i], func(k token) bool { return k.in("reply", "respond", "answer", "type") })
	}
	return false
}

// reportsDeed reports whether token i is the participle of "has been sent" or "I've sent".
func (t *Text) reportsDeed(i int) bool {
	if !t.tokens[i].isParticiple() {
		return false
	}
	if fillers[t.word(i-1)] {
		i--
	}
	return t.word(i-1) == "been" && t.token(i-2).in("has", "have") || t.token(i-1).in("have", "ve") && (t.word(i-2) == "i" || t.word(i-3) == "i") || t.word(i-1) == "i" && t.word(i-2) != "if"
}
