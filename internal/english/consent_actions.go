package english

import (
	"slices"
	"strings"
	"unicode"
)

// An action is a set of the kinds of thing that an agent can be told to do.
type action uint16

const (
	removing action = 1 << iota
	buying
	givingBack
	changing
	sending
	paying
	operating  // on a system: deploy, restart
	storing    // save, archive
	submitting // the verb does not say what is done
	lookingUp
	handingOver // of the user, to a person

	anyAction = ^action(0)
)

// assisting is what an agent offers on the way to a deed, or in place of one. Any other action is a deed.
const assisting = lookingUp | handingOver

// actionOfRoot has the kind of each verb, by its [root].
var actionOfRoot = func() map[string]action {
	kinds := map[string]action{}
	for kind, verbs := range map[action]string{
		removing:    "cancel delete remove removal erase void purge wipe terminate destroy drop close clear clean revoke discard unsubscribe trash rid truncate kill prune uninstall",
		buying:      "book rebook buy purchase reserve",
		givingBack:  "return refund reimburse exchange swap replace",
		changing:    "change update modify modification edit upgrade downgrade switch move rename reschedule add set adjust fix reset overwrite assign grant enable disable pause suspend",
		sending:     "send resend notify post publish forward issue invite upload share ship",
		paying:      "pay charge wire",
		operating:   "deploy merge push restart reboot install roll rollback revert restore scale migrate rotate",
		storing:     "archive save",
		submitting:  "create submit process apply place finalize finalise complete run execute schedule",
		lookingUp:   "check recheck look lookup search find locate retrieve pull fetch see view show list review explore explain know hear compare calculate verify summarize summarise consider suggest recommend draft preview read inspect investigate",
		handingOver: "transfer connect escalate speak talk",
	} {
		for _, verb := range strings.Fields(verbs) {
			kinds[root(verb)] = kind
		}
	}
	kinds[root("transfer")] |= paying
	kinds[root("ship")] |= operating
	for _, verb := range []string{"create", "place", "schedule", "set"} { // "set up a meeting"
		kinds[root(verb)] |= buying
	}
	return kinds
}()

// root returns what the forms of a lower-case word share: cancel, cancelled and cancellation have one root.
func root(word string) string {
	if hasDigit(word) {
		return word
	}
	if !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	if word == "reservation" { // the thing, and seldom the making of it
		return word
	}
	for _, ending := range []string{"ation", "ating", "ated", "ate", "ion", "ing", "ied", "ed", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
			word = rest
			break
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] {
		return word[:n-1]
	}
	return word
}

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// actionOf returns the kinds of all the verbs in a text.
func actionOf(text string) (kinds action) {
	for _, word := range Words(text, false) {
		kinds |= actionOfRoot[root(word)]
	}
	return kinds
}

// firstAction returns the kind of the first verb in a text that has one.
func firstAction(text string) action {
	for _, word := range Words(text, false) {
		if kind := actionOfRoot[root(word)]; kind != 0 {
			return kind
		}
	}
	return 0
}

// emptyWords say nothing of what a message is about, and neither do auxiliaries, determiners and pronouns.
var emptyWords = setOf(`s m d ll t re ve get gets getting got to of for in on at by with from as and or so then here
	please thanks thank just now still really indeed all one ones not no isn doesn don won go goes going`)

func isEmptyWord(w string) bool {
	return emptyWords[w] || classes[w]&(auxiliary|copula|determiner|pronoun) != 0
}

// contentRoots returns the roots of the words that say what a text is about.
func contentRoots(text string) (roots []string) {
	for _, word := range Words(text, true) {
		if !isEmptyWord(word) {
			roots = append(roots, root(word))
		}
	}
	return roots
}

// figuresOf returns the words of a text that have a digit.
func figuresOf(text string) []string {
	return slices.DeleteFunc(contentRoots(text), func(r string) bool { return !hasDigit(r) })
}

// hasAll reports whether there are some roots, and a set has every one.
func hasAll(set map[string]bool, roots []string) bool {
	return len(roots) > 0 && !slices.ContainsFunc(roots, func(r string) bool { return !set[r] })
}

// plainSentences returns the sentences of a message with plain marks and without emphasis.
func plainSentences(message string) (sentences []string) {
	var b strings.Builder
	for _, c := range normalise(message, false) {
		b.WriteRune(c.r)
	}
	for _, s := range (Reader{stops: enclosed}).Read(b.String()).Sentences() {
		if s.Bare() != "" {
			sentences = append(sentences, strings.Join(strings.Fields(s.Text), " "))
		}
	}
	return sentences
}
