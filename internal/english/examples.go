package english

// examples reports of each token whether it is given as an example: it follows
// a cue such as "e.g.", within the same brackets, sentence and line.
func (t *Text) examples() []bool {
	const reach = 24
	within := make([]bool, len(t.tokens))
	left := 0
	for i, k := range t.tokens {
		endsSentence := k.in(".", "?", "!", ";") && t.token(i+1).has(spaced) && t.word(i-1) != "g"
		if k.has(opensLine) || k.text == ")" || endsSentence {
			left = 0
		}
		within[i], left = left > 0, left-1
		if t.endsExampleCue(i) {
			left = reach
		}
	}
	return within
}

func (t *Text) endsExampleCue(i int) bool {
	switch before := t.token(i - 1); t.word(i) {
	case "g":
		return before.text == "." && t.word(i-2) == "e"
	case "eg":
		return !t.token(i).has(bound) && !t.token(i+1).has(bound)
	case "example", "format":
		return before.in("for", "the") || t.word(i+1) == ":"
	case "instance":
		return before.text == "for"
	case "like":
		return before.in("look", "looks", "something", "formatted") && !t.token(i+1).is(pronoun|determiner) && t.token(i+1).kind != numeral &&
			(t.token(i+1).kind == symbol || t.token(i+2).has(bound))
	}
	return false
}
