package english

import "slices"

// examples reports of each token whether it is only given as an example: it
// follows a cue such as "e.g.", within the same brackets, sentence and line.
// Words with a verb of their own are a statement, as in "For example, AB-12 is late."
func (t *Text) examples() []bool {
	const reach = 24
	within := make([]bool, len(t.tokens))
	for i := range t.tokens {
		if !t.endsExampleCue(i) {
			continue
		}
		lo := i + 1 + when(t.token(i+1).in(".", "is"), 1)
		hi := lo
		for hi < lo+reach && !t.endsExample(hi) {
			hi++
		}
		if !slices.ContainsFunc(t.tokens[lo:hi], func(k token) bool { return k.is(finite) && k.text != "may" || k.in("have", "had") }) {
			copy(within[lo:], slices.Repeat([]bool{true}, hi-lo))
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
	case "like": // but not "it looks like your order 7 left"
		return before.in("look", "looks", "something", "formatted") && (t.token(i+1).kind == symbol || t.token(i+2).has(bound))
	}
	return false
}

func (t *Text) endsExample(i int) bool {
	k := t.token(i)
	return k.has(opensLine) || k.text == ")" || k.in(".", "?", "!", ";") && t.token(i+1).has(spaced)
}

// StatedDates returns the [Text.Dates] that are not only given as examples.
func (t *Text) StatedDates() []Date {
	examples, i := t.examples(), 0
	return slices.DeleteFunc(t.Dates(), func(d Date) bool {
		for int(t.tokens[i].start) < d.Start {
			i++
		}
		return examples[i]
	})
}
