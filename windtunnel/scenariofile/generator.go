package scenariofile

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
)

// generatorKeys are what a file says of one generator.
type generatorKeys struct {
	origin
	ID        *idKeys     `key:"id" doc:"An id: a prefix such as INV-, and then digits."`
	Amount    *amountKeys `key:"amount" doc:"A number from min to max."`
	Date      *dateKeys   `key:"date" doc:"A day, which is written as 2027-03-04 is."`
	OneOf     itemList    `key:"one_of" doc:"A list, of which one item is drawn. If its items have keys, {{name.key}} gives each."`
	MayRepeat bool        `key:"may_repeat" doc:"Its value may be the same as another generator's in the same trial."`
}

// An itemList has single values, or items that all have the same keys.
type itemList struct{ deferred }

type idKeys struct {
	origin
	Prefix string `key:"prefix,short" doc:"What stands before the digits."`
	Digits *int   `key:"digits" doc:"How many digits it has: 6 by default. The first is never 0."`
}

type amountKeys struct {
	origin
	Min      float64 `key:"min,required" doc:"The least that it can be."`
	Max      float64 `key:"max,required" doc:"The most that it can be."`
	Decimals *int    `key:"decimals" doc:"How many digits it has after the point: 2 by default."`
}

type dateKeys struct {
	origin
	From string `key:"from,required" doc:"The first day that it can be, such as 2027-01-01."`
	To   string `key:"to,required" doc:"The last day that it can be."`
}

// A generator has a numbered set of items, of which each trial gets one.
// Saved runs depend on which item has which number, so that never changes.
type generator struct {
	name string
	line int
	// columns are the placeholders that it fills in: its name, or name.key for each key of its items.
	columns []string
	size    uint64
	// item returns a cell for each of the columns.
	item      func(number uint64) []drawnCell
	isList    bool
	mayRepeat bool
}

// A drawnCell is a generated value.
type drawnCell struct {
	text string
	// typed says that it is a number or a flag, and stays one where it is a whole value.
	typed bool
}

const (
	mostDigits   = 15 // a float64 holds no more exactly
	mostDecimals = 6
)

// generator reads the generator of a name. It is of no use if the reader has failed.
func (r *reader) generator(name, n *yaml.Node) generator {
	g := generator{name: name.Value, line: name.Line, columns: []string{name.Value}}
	if folded(g.name) == "" || strings.ContainsAny(g.name, ".{}\n") {
		r.fault(g.line, "%s cannot name a generator; use letters, digits and _", display.Quote(g.name, 80))
		return g
	}
	keys, ok := decoded[generatorKeys](r, display.Line(g.name, 80), n)
	switch g.mayRepeat = keys.MayRepeat; {
	case !ok:
	case count(keys.ID != nil, keys.Amount != nil, keys.Date != nil, keys.has("one_of")) != 1:
		r.fault(g.line, "a generator has one of id, amount, date and one_of")
	case keys.ID != nil:
		r.readID(&g, *keys.ID)
	case keys.Amount != nil:
		r.readAmount(&g, *keys.Amount)
	case keys.Date != nil:
		r.readDate(&g, *keys.Date)
	default:
		r.readList(&g, keys.OneOf.node)
	}
	return g
}

func orDefault(given *int, otherwise int) int {
	if given == nil {
		return otherwise
	}
	return *given
}

func (r *reader) readID(g *generator, keys idKeys) {
	const fewestDigits = 3
	digits := orDefault(keys.Digits, 6)
	if digits < fewestDigits || digits > mostDigits {
		r.fault(keys.line("digits"), "digits is from %d to %d", fewestDigits, mostDigits)
		return
	}
	if keys.node.Kind == yaml.ScalarNode && isFlag(keys.Prefix) {
		r.fault(keys.node.Line, "id takes a prefix, as in {id: INV-}; for digits alone, write {id: {digits: 6}}")
	}
	first := uint64(math.Pow10(digits - 1))
	g.size = 9 * first
	g.item = func(number uint64) []drawnCell {
		return []drawnCell{{text: keys.Prefix + strconv.FormatUint(first+number, 10)}}
	}
}

func (r *reader) readAmount(g *generator, keys amountKeys) {
	decimals := orDefault(keys.Decimals, 2)
	if decimals < 0 || decimals > mostDecimals {
		r.fault(keys.line("decimals"), "decimals is from 0 to %d", mostDecimals)
		return
	}
	scale := math.Pow10(decimals)
	least, most := math.Round(keys.Min*scale), math.Round(keys.Max*scale)
	switch {
	case keys.Min >= keys.Max:
		r.fault(keys.line("max"), "max must be above min")
	case max(-least, most) >= math.Pow10(mostDigits):
		r.fault(keys.line("max"), "an amount has at most %d digits, with its decimals; for a longer number, use an id with a prefix", mostDigits)
	case least/scale != keys.Min || most/scale != keys.Max:
		r.fault(keys.line("min"), "min or max has more than the amount's %s; set decimals", display.Plural(decimals, "decimal"))
	default:
		g.size = uint64(most-least) + 1
		g.item = func(number uint64) []drawnCell {
			return []drawnCell{{text: strconv.FormatFloat((least+float64(number))/scale, 'f', decimals, 64), typed: true}}
		}
	}
}

func (r *reader) readDate(g *generator, keys dateKeys) {
	const secondsInDay = 24 * 60 * 60
	before := r.faulty
	day := func(key, text string) time.Time {
		t, err := time.Parse(time.DateOnly, text)
		if err != nil {
			r.fault(keys.line(key), "%s takes a day, written as 2027-03-04 is, and not %s", key, display.Quote(text, 80))
		}
		return t
	}
	switch from, to := day("from", keys.From), day("to", keys.To); {
	case r.faulty > before:
	case !to.After(from):
		r.fault(keys.line("to"), "to must be later than from")
	default:
		g.size = uint64((to.Unix()-from.Unix())/secondsInDay) + 1
		g.item = func(number uint64) []drawnCell {
			return []drawnCell{{text: from.AddDate(0, 0, int(number)).Format(time.DateOnly)}}
		}
	}
}

func (r *reader) readList(g *generator, list *yaml.Node) {
	if list.Kind != yaml.SequenceNode || len(list.Content) < 2 {
		r.fault(list.Line, "one_of takes a list of two or more items, as in [paid, overdue]")
		return
	}
	r.checkList("one_of", list, reflect.TypeFor[string]())
	var keys []string // of each item, if the items have any
	for key := range members(list.Content[0]) {
		keys = append(keys, key.Value)
	}
	if slices.Sort(keys); keys != nil {
		g.columns = nil
	}
	for _, key := range keys {
		g.columns = append(g.columns, g.name+"."+key)
	}
	var items [][]drawnCell
	lines := map[string]int{}
	for _, n := range list.Content {
		before := r.faulty
		item := r.listItem(n, keys)
		if first := lines[identity(item)]; first > 0 && r.faulty == before {
			r.fault(n.Line, "one_of has this item twice, first on line %d", first)
		}
		items, lines[identity(item)] = append(items, item), n.Line
	}
	g.size, g.isList = uint64(len(items)), true
	g.item = func(number uint64) []drawnCell { return items[number] }
}

// listItem reads an item of one_of, which has just these keys, or is a single value if there are none.
func (r *reader) listItem(n *yaml.Node, keys []string) (item []drawnCell) {
	values := []*yaml.Node{n}
	if keys != nil {
		values = nil
	}
	for _, key := range keys {
		_, v := member(n, key)
		if values = append(values, v); v == nil || len(n.Content) != 2*len(keys) {
			r.fault(n.Line, "each item of one_of has the keys of the first: %s", display.Line(strings.Join(keys, ", "), 200))
			return nil
		}
	}
	for _, v := range values {
		text, ok := decoded[string](r, "an item of one_of", v)
		if !ok {
			return nil
		} else if strings.TrimSpace(text) == "" {
			r.fault(v.Line, "an item of one_of is empty")
		}
		item = append(item, drawnCell{text, r.json(v)[0] != '"'})
	}
	return item
}

// identity returns a text that two items share if a check would take one for the other, as it does 12.50 and 12.5.
func identity(item []drawnCell) string {
	texts := make([]string, len(item))
	for i, c := range item {
		texts[i] = strings.ToLower(strings.TrimSpace(c.text))
		if jsonNumber.MatchString(c.text) {
			texts[i] = string(exactjson.CanonicalNumber(json.Number(c.text)))
		}
	}
	return strings.Join(texts, "\n")
}
