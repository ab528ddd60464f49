package english

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"github.com/windtunnel/windtunnel/internal/exactjson"
)

var (
	currencyCodes = setOf("usd eur gbp jpy cny rmb chf cad aud nzd inr sek nok dkk brl mxn krw sgd hkd zar pln")
	// unitSuffixes may touch a number. Other short endings make it an id: 14C, 7f.
	unitSuffixes = setOf(`kg g mg lb lbs oz t km m cm mm nm mi ft in yd l ml cl dl gal s ms ns us μs sec min h hr hrs
		d wk mo y yr yrs kb mb gb tb pb kib mib gib tib hz khz mhz ghz w kw mw kwh mwh wh v kv mah mph kph kmh rpm
		fps bps pa kpa hpa psi bar db px pt pts pc pcs x am pm st nd rd th ct deg cal ppm day rps qps`)
	// scales gives the power of ten that a word after a number stands for.
	scales = map[string]int{
		"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12,
		"mn": 6, "mln": 6, "bn": 9, "tn": 12,
	}
	unspacedScales    = map[rune]int{'千': 3, '천': 3, '万': 4, '萬': 4, '만': 4, '亿': 8, '億': 8, '억': 8}
	withoutGroupMarks = strings.NewReplacer(",", "", "'", "", string(thinSpace), "")
)

// A figure is a number as it is written, without its sign.
type figure struct {
	mantissa string // digits, and perhaps a point
	exponent int
	end      int
}

func (f figure) value(negative bool) string {
	s := when(negative, "-") + f.mantissa
	if f.exponent != 0 {
		s += "e" + strconv.Itoa(f.exponent)
	}
	return string(exactjson.CanonicalNumber(json.Number(s)))
}

// number reads a number or a range with its sign, if one starts here.
func (l *lexer) number() bool {
	i := l.pos
	negative := l.at(i) == '-' && l.maySign(i)
	if negative {
		i++
	}
	currency := -1
	if negative && isCurrency(l.at(i)) {
		currency = i
		i++
	}
	if !l.startsFigure(i) || l.dateOrTimeEnd() > l.pos {
		return false
	}
	if !negative && l.decimalComma() {
		return true
	}
	first, ok := l.figure(i)
	if !ok {
		return false
	}
	last, isRange := l.rangeEnd(i, first)
	if !isRange && !l.endsNumber(first.end) {
		return false
	}
	if isRange && first.exponent == 0 && len(first.mantissa) <= len(last.mantissa)+2 && lessThan(first, last) {
		first.exponent = last.exponent // 10-20k
	}
	if currency >= 0 {
		// The sign belongs to the number, so that -$75 reads as $-75.
		sign := l.pos
		l.emit(symbol, string(l.at(currency)), currency+1)
		l.pos = sign
	}
	l.emit(numeral, first.value(negative || l.signInWords(i, first.end)), first.end)
	if isRange {
		l.unit()
		l.take(symbol, l.pos+1)
		l.emit(numeral, last.value(false), last.end)
	}
	l.unit()
	return true
}

func isFraction(r rune) bool { return '¼' <= r && r <= '¾' || '⅐' <= r && r <= '⅞' }

func lessThan(a, b figure) bool {
	x, _ := strconv.ParseFloat(a.mantissa, 64)
	y, _ := strconv.ParseFloat(b.mantissa, 64)
	return x < y
}

func (l *lexer) startsFigure(i int) bool {
	if l.at(i) == '.' {
		before := l.at(i - 1)
		return isDigit(l.at(i+1)) && (strings.ContainsRune(" \n(-+=~", before) || isCurrency(before))
	}
	return isDigit(l.at(i))
}

// figure reads the number at i. Digits with a leading zero are not one.
func (l *lexer) figure(i int) (f figure, ok bool) {
	end := l.skip(i, isDigit)
	if l.at(i) == '0' && end > i+1 {
		return f, false
	}
	end = l.groupsEnd(i, end)
	if l.at(end) == '.' && isDigit(l.at(end+1)) {
		end = l.skip(end+1, isDigit)
	}
	f.mantissa = withoutGroupMarks.Replace(l.folded(i, end))
	if l.at(end)|0x20 == 'e' {
		from := end + 1
		if l.at(from) == '-' || l.at(from) == '+' {
			from++
		}
		if to := l.skip(from, isDigit); to > from && to-from <= 2 && !isLetter(l.at(to)) {
			f.exponent, _ = strconv.Atoi(l.folded(end+1, to))
			end = to
		}
	}
	scale, end := l.scale(i, end)
	f.exponent += scale
	f.end = end
	return f, true
}

// groupsEnd returns the end of the groups of thousands that follow the digits
// from start to end. Commas that set the items of a list apart start none.
func (l *lexer) groupsEnd(start, end int) int {
	mark := l.at(end)
	lead := start - 1
	if l.at(lead) == '-' {
		lead--
	}
	inList := l.at(lead) == ',' && !isLetter(l.at(lead-1)) && !IsUnspaced(l.at(lead-1))
	if mark != ',' && mark != thinSpace && mark != '\'' || end-start > 3 || l.at(start) == '0' || inList ||
		l.at(start-1) == mark && isDigit(l.at(start-2)) {
		return end
	}
	// Pairs before the last three digits are India's way: 1,84,000.
	afterPairs := end
	for end-start <= 2 && l.groupSize(afterPairs, mark) == 2 {
		afterPairs += len(",00")
	}
	stop := afterPairs
	for l.groupSize(stop, mark) == 3 {
		stop += len(",000")
	}
	inArray := l.at(lead) == '[' && (l.at(stop) == ',' || l.at(stop) == ']' && l.at(stop+1) != '(')
	if l.groupSize(stop, mark) > 0 || inArray || afterPairs > end && stop != afterPairs+len(",000") {
		return end
	}
	return stop
}

// groupSize returns the number of digits that follow mark, if mark stands at i.
func (l *lexer) groupSize(i int, mark rune) int {
	return when(l.at(i) == mark, l.skip(i+1, isDigit)-i-1)
}

// scale reads the k of 75k, or the million of 75 million.
func (l *lexer) scale(start, end int) (exponent, stop int) {
	if e, ok := unspacedScales[l.at(end)]; ok && !strings.ContainsRune("克米瓦卡", l.at(end+1)) {
		return e, end + 1
	}
	from := end
	if r := l.at(from); r == ' ' || r == thinSpace || r == '-' {
		from++
	}
	word, stop := l.wordAt(from)
	if e, ok := scales[strings.TrimSuffix(word, "s")]; ok {
		return e, stop
	}
	isMoney := isCurrency(l.at(start-1)) || l.isCurrencyAt(len(l.tokens)-1) && l.token(len(l.tokens)-2).kind != numeral
	if from > end && (!isMoney && word != "k" || l.at(end) == '-') || isDigit(l.at(stop)) {
		return 0, end
	}
	// Without a currency, 75m is metres and 75M is millions.
	isScale := isMoney || unicode.IsUpper(l.at(from))
	switch {
	case word == "k":
		return 3, stop
	case word == "m" && isScale, word == "mm" && isMoney:
		return 6, stop
	case word == "b" && isScale:
		return 9, stop
	case word == "t" && isMoney:
		return 12, stop
	}
	return 0, end
}

// unitEnd returns the end of the unit that touches a number at i, or i.
func (l *lexer) unitEnd(i int) int {
	word, end := l.wordAt(i)
	if (l.at(end) == '2' || l.at(end) == '3') && strings.HasSuffix(word, "m") && unitSuffixes[word] {
		return end + 1
	}
	if unitSuffixes[word] || currencyCodes[word] || len(word) > 3 && strings.Trim(word, "abcdef") != "" {
		return end
	}
	return i
}

// unit reads the unit that touches a number, and a hyphen before a word as in 30-day.
func (l *lexer) unit() {
	if end := l.unitEnd(l.pos); end > l.pos {
		l.id(end)
	}
	if l.at(l.pos) == '-' && isLetter(l.at(l.pos+1)) {
		l.pending |= hyphened
		l.pos++
	}
}

// endsNumber reports whether a number can end at i, and is not the start of an id.
func (l *lexer) endsNumber(i int) bool {
	if IsUnspaced(l.at(i - 1)) {
		return true
	}
	i = l.unitEnd(i)
	switch r := l.at(i); {
	case isAlnum(r) || r == '_' || isFraction(r) || l.hasShape(i, " 0/0") && !isDigit(l.at(i+4)) && l.at(i+4) != '/' && l.at(i+1) < l.at(i+3):
		return false
	case !isAlnum(l.at(i + 1)):
		return true
	case r == '-':
		word, end := l.wordAt(i + 1)
		isWord := len(word) > 2 && unicode.IsLower(l.at(end-1)) || len(word) > 1 && unitSuffixes[word] || len(word) > 3 || currencyCodes[word]
		isHex := strings.Trim(word, "abcdef") == ""
		return isWord && !isHex && !isDigit(l.at(end)) && (l.at(end) != '-' || !isDigit(l.at(end+1)) || word == "to")
	case r == '/' && isDigit(l.at(i+1)):
		// 75/100 is a score; 3/4 and 12/25/2026 are one thing each.
		end := l.skip(i+1, isDigit)
		outOf := l.folded(i+1, end)
		return (outOf == "5" || outOf == "10" || outOf == "100") && l.at(end) != '/'
	}
	return !l.joins(i, true)
}

// rangeEnd reads the second number of a range such as 10-20 or 5kg-8kg.
func (l *lexer) rangeEnd(start int, first figure) (last figure, ok bool) {
	dash := l.unitEnd(first.end)
	if l.at(dash) != '-' || !isDigit(l.at(dash+1)) {
		return last, false
	}
	last, ok = l.figure(dash + 1)
	// 2026-12 and 1840-2 are ids, while 3-1 is a score.
	isID := first.end-start > 2 && first.exponent == last.exponent && !lessThan(first, last)
	return last, ok && !isID && l.endsNumber(last.end)
}

// decimalComma reads 75,5 or 1.840,00 as an id. It is no English number, and
// neither of its halves is the value meant.
func (l *lexer) decimalComma() bool {
	if before := l.at(l.pos - 1); before == ',' || before == '[' || !isDigit(l.at(l.pos)) {
		return false
	}
	comma := l.skip(l.pos, isDigit)
	for l.hasShape(comma, ".000") {
		comma += len(".000")
	}
	if l.at(comma) != ',' {
		return false
	}
	end := l.skip(comma+1, isDigit)
	if n := end - comma - 1; n == 0 || n > 2 || (l.at(end) == ',' || l.at(end) == '.') && isDigit(l.at(end+1)) {
		return false
	}
	l.take(digits, end)
	return true
}
