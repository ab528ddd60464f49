package english

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// An ID is an e-mail address, or a word with digits that is no number, date or time.
type ID struct {
	Text       string // as written, with plain hyphens and without markup
	Start, End int    // bytes of the original text
	// Sure is false for a word that may as well be an ordinary name: B7, MP3, line_2, uint256.
	Sure bool
	// Number is the value in a word that may be a measure or a year instead, such as 18.4C or FY2027.
	Number  string
	Ending  bool // it is given as the last digits of a longer number
	Example bool // "e.g. AB-1234"
	Absent  bool // "no P0 tickets"
}

var (
	// notID matches the words with digits that tell a time, a date, a span or a size, or are a common name.
	notID = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
		`\d{4}-\d\d?(?:-\d\d?)?(?:t\d*)?`, `\d\d?-\d\d?-\d{2,4}`, `\d\d?\.\d\d?\.\d{4}`, `[0-3]\d\.[01]\d\.\d\d`,
		`(?:\d\d?-)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?:-\d\d?)?-\d{2,4}`,
		`(?:\d+(?:d|h|hrs?|m|mins?|s)){1,3}\d{0,2}`, `[\d.]+(?:x[\d.]+)+[a-z]{0,2}`, `(?:utc|gmt)-?\d+`, `fy\d\d`, `q[1-4]-?\d{2,4}`, `(?-i:p)(?:50|75|90|95|99)`,
		`(?:covid|utf|sha|aes|iso|rfc|gpt|usb|tls|http|base)-?[\d.]+`, `\d{3,4}[pik]`, `\d\d?-\d\d?[cf]`, `[\d.]+,\d\d?`,
	}, "|") + `)$`)
	// sureID matches an address, three digits, a code in capitals, a prefix in capitals, a hash or a temperature.
	sureID = regexp.MustCompile(`@|(?:\d.*){3}|^[A-Z\d]{6,}$|^[A-Z]{2,}[-_]\d|^[a-f\d]{7,}$|^-?[\d.]+[CF]$`)
	// technicalName matches the well-known names that look like a sure id. Many end in a number of bits.
	technicalName = regexp.MustCompile(`(?i)^(?:[a-z]{2,}(?:128|256|384|512)|x86[-_]64|i[36]86|(?:ed|x|curve)25519|[xh]\.?(?:26[45]|509)|` +
		`es20\d\d|(?:pbkdf|oauth|argon|sqlite|python|soc|wpa)-?\d|(?:office|microsoft|o|m)365|net-?[1-9][05])$`)
	// measureOrYear matches 18.4C and FY2027. One of its groups has the number.
	measureOrYear = regexp.MustCompile(`^(?:(-?(?:0|[1-9]\d*)(?:\.\d+)?)[A-Z]{1,2}|(?i:fy)(20\d\d))$`)
	// mixed matches a word with both letters and digits.
	mixed = regexp.MustCompile(`\pL.*\d|\d.*\pL`)
)

// IDs returns the ids of the text, in order. A slash sets two ids apart.
func (t *Text) IDs() []ID {
	var ids []ID
	examples := t.examples()
	for lo := 0; lo < len(t.tokens); {
		hi := t.idEnd(lo)
		if id, ok := t.idOf(span{lo, hi}); ok {
			id.Example, id.Absent = examples[lo], t.word(lo-1) == "no"
			ids = append(ids, id)
		}
		lo = hi
	}
	return ids
}

// idEnd returns the end of the tokens from lo on that make one word.
func (t *Text) idEnd(lo int) int {
	hi := lo + 1
	if t.tokens[lo].kind == symbol {
		return hi
	}
	for t.word(hi) != "/" && (t.token(hi).has(bound) || t.touchesNumeral(hi)) {
		hi++
	}
	return hi
}

// touchesNumeral reports whether token i has capitals that touch a number and
// are not its unit. They make a code of it, as in 7KQWBZ.
func (t *Text) touchesNumeral(i int) bool {
	k := t.token(i)
	if k.kind != letters || k.has(spaced|hyphened) || t.token(i-1).kind != numeral {
		return false
	}
	written := t.quote(span{i, i + 1})
	return written == strings.ToUpper(written) && !unitSuffixes[k.text] && !currencyCodes[k.text] && !unitNames[singularUnit(k.text)]
}

// idOf returns the id that the tokens of one word spell, if they spell one.
func (t *Text) idOf(s span) (id ID, ok bool) {
	tokens := t.tokens[s.lo:s.hi]
	isCode := tokens[0].kind == numeral && len(tokens) > 1
	if !isCode && !slices.ContainsFunc(tokens, func(k token) bool { return k.kind == digits || k.text == "@" && k.has(bound) }) {
		return id, false
	}
	var b strings.Builder
	for i, k := range tokens {
		b.WriteString(when(i > 0 && k.has(hyphened), "-"))
		if written := t.source[k.start:k.end]; k.kind != symbol && strings.EqualFold(written, k.text) || k.kind == numeral {
			b.WriteString(written)
		} else {
			b.WriteString(k.text)
		}
	}
	id = ID{Text: b.String(), Start: int(tokens[0].start), End: int(tokens[len(tokens)-1].end), Ending: t.isEnding(s.lo)}
	if rest := strings.TrimLeft(id.Text, "xX-"); rest != id.Text && len(rest) == 4 && !mixed.MatchString(rest) {
		id.Text, id.Ending = rest, true // XXXX-4821
	}
	id.Sure = sureID.MatchString(id.Text) && !technicalName.MatchString(id.Text)
	if m := measureOrYear.FindStringSubmatch(id.Text); m != nil {
		isNegative := t.word(s.lo-1) == "-" && id.Text[0] != '-' && !tokens[0].has(spaced)
		id.Number = string(exactjson.CanonicalNumber(json.Number(when(isNegative, "-") + m[1] + m[2])))
	}
	if sign := t.token(s.lo - 1); t.isCurrencyAt(s.lo-1) && sign.kind == symbol && id.Text[0] == '0' && !strings.Contains(id.Text, ",") {
		id.Text, id.Sure = sign.text+id.Text, true // $075 is no number, and must not go unseen
	}
	isTime := strings.Contains(id.Text, ":") || t.word(s.lo-1) == "." && !tokens[0].has(spaced) && t.token(s.lo-2).kind == digits
	isFraction := len(id.Text) <= 4 && !mixed.MatchString(id.Text) && t.isBesideSlashedNumber(s)
	isEdition := len(id.Text) == 1 && t.word(s.lo-1) == "/" && t.word(s.lo-3) != "/" // HTTP/2, but not a/issues/2
	return id, !isTime && !isFraction && !isEdition && !notID.MatchString(id.Text)
}

// isBesideSlashedNumber reports whether a slash joins a word to another number, as
// in 24/7 or 04/09/27. The last part of a path such as builds/8812 has no such neighbour.
func (t *Text) isBesideSlashedNumber(s span) bool {
	return t.word(s.lo-1) == "/" && t.token(s.lo-2).kind >= digits || t.word(s.hi) == "/" && t.token(s.hi+1).kind >= digits
}
