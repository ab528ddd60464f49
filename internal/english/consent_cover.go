package english

import (
	"maps"
	"slices"
	"strings"
)

// The cues that tell what an approval covers.
var (
	// messaging speaks of a message to someone, in prose or in the name of a tool.
	messaging = lazy(whole(`e-?mail\w*|mail\w*|messag\w+|sms|text|slack|notif\w+|notice|repl(?:y|ies)|letter|draft\w*|tell|inform|remind\w*|ping|contact|write|` +
		`let (?:\w+ ){1,2}know`))
	// namedID is an address, or a name with a number in it: report-7, v2.3.
	namedID  = lazy(`[\w.+-]+@[\w.-]*\w|\b\pL[\pL_-]*\d+(?:[.-]\d+)*\b`)
	digitRun = lazy(`\d+`)
	// reachesFurther shows that a proposal is about more things, or other things, than the ids in it.
	reachesFurther = lazy(whole(`all|every\w*|each|others?|rest|more|than|except|before|after|since|through|between|new|next|previous|back|duplicates?|cop(?:y|ies)|its|`+
		`their|keep|old\w*|such|including|etc`), `\d(?: to | ?– ?| - )\S*\d|\.\.\.`)
	// haltsWork is the name of a tool that a yes to "Shall I stop?" is meant for.
	haltsWork = lazy(`^(?:stop|abort|skip)\b`)
	// keeping has in its group an id that the user wants left alone.
	keeping = lazy(`\b(?:keep|leave|skip|spare)(?: the| my)?(?: \pL+)? (\S*\d\S*)`)
)

// Covers reports whether an approval can be meant for a call, given the words of
// its tool's name, the strings that it sends, and whether the tool only reads or drafts.
func (r Reply) Covers(tool, values []string, harmless bool) bool {
	name := strings.Join(tool, " ")
	return r.coversTool(name, harmless) && r.coversValues(values, firstAction(name) == removing)
}

// coversTool reports whether an approval can be meant for a tool.
// A yes to a look-up covers only a harmless tool. A tool that removes,
// buys, pays or sends a message is not covered if the talk was only of other deeds.
func (r Reply) coversTool(name string, harmless bool) bool {
	kind := firstAction(name)
	if r.onlyHelp {
		return harmless || kind&r.about&assisting != 0 || haltsWork().MatchString(name)
	}
	deeds := r.about &^ (assisting | submitting)
	switch {
	case deeds == 0 || deeds&kind != 0:
		return true
	case kind == buying:
		return deeds&paying != 0 // to approve a price is to approve the purchase
	case kind == paying:
		return deeds&^(removing|operating|storing) != 0
	case kind == sending:
		return r.messages || !messaging().MatchString(name)
	}
	return kind != removing
}

// coversValues reports whether an approval can be meant for a call that sends
// some strings. It cannot if the user left one of them out, or if the call has
// report-9 in place of the report-7 that was proposed. A call may have
// both, as in a renaming, unless it removes what it names.
func (r Reply) coversValues(values []string, removes bool) bool {
	matched := map[string]bool{} // for each shape of a target, whether the call has an id that was named
	for _, v := range values {
		if hasAll(r.outside, figuresOf(strings.ToLower(v))) {
			return false
		}
		for id := range idsOf(when(!strings.Contains(v, " "), v)) { // prose may mention any id
			if shape := shapeOf(id); r.targets[shape] {
				if removes && !r.ids[id] {
					return false
				}
				matched[shape] = matched[shape] || r.ids[id]
			}
		}
	}
	return !slices.Contains(slices.Collect(maps.Values(matched)), false)
}

// Extend widens an approval to the ids that the user gives in a later reply, such as a corrected address.
func (r Reply) Extend(later Reply) { maps.Copy(r.ids, when(r.ids != nil, later.ids)) }

// idsOf returns the addresses and the numbered names in a text, in lower case.
func idsOf(text string) map[string]bool {
	return setOf(strings.Join(namedID().FindAllString(strings.ToLower(text), -1), " "))
}

// shapeOf returns what the ids of one series share. All addresses have one shape.
func shapeOf(id string) string {
	if strings.Contains(id, "@") {
		return "@"
	}
	return digitRun().ReplaceAllString(id, "0")
}

// targetsOf returns the shapes of the ids in a sentence, if it is about those ids alone.
func targetsOf(sentence string) map[string]bool {
	shapes := map[string]bool{}
	for id := range idsOf(when(!reachesFurther().MatchString(sentence), sentence)) {
		shapes[shapeOf(id)] = true
	}
	return shapes
}

// leftOutside returns the figures of the ids in a sentence that an approval beside it does not reach.
func (p Proposal) leftOutside(sentence string, s signs) (roots []string) {
	for _, m := range keeping().FindAllStringSubmatch(sentence, -1) {
		roots = append(roots, when(p.asked&removing != 0, figuresOf(m[1]))...)
	}
	if s.any(excluded) {
		for _, clause := range clausesOf(sentence) {
			if m := forbidding().FindStringSubmatch(clause); m != nil && p.echoes(m[1]) {
				roots = append(roots, figuresOf(namedObject().FindString(m[2]))...)
			}
		}
		return roots
	}
	if s.any(assents) || !furtherRequest().MatchString(sentence) || aboutPayment().MatchString(sentence) || actionOf(sentence)&(removing|buying|givingBack|changing) == 0 {
		return roots
	}
	return append(roots, slices.DeleteFunc(figuresOf(sentence), func(r string) bool { return p.affirmed[r] })...)
}

// Names reports whether the message names what a tool does, and to what, given the words of its name.
func (p Proposal) Names(tool []string) bool {
	verb := slices.IndexFunc(tool, func(word string) bool { return actionOf(word)&p.named&^assisting != 0 })
	return verb >= 0 && (verb == len(tool)-1 || p.Mentions(tool[len(tool)-1]))
}

// Mentions reports whether the message has all the words of a name or an id, outside any negation.
func (p Proposal) Mentions(name string) bool {
	return hasAll(p.affirmed, contentRoots(strings.ToLower(name)))
}
