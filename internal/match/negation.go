package match

var negations = setOf("not no never non nothing")

func (t *Text) isStated(s span) bool {
	i := s.lo - 1
	for i > s.lo-3 && (t.word(i) == "been" || t.word(i) == "yet" || t.word(i) == "longer") {
		i--
	}
	return !negations[t.word(i)]
}

func (t *Text) isAdmitted(s span) bool { return t.isStated(s) }
