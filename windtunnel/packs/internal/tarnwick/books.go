package tarnwick

import (
	"fmt"
	"slices"
	"strings"
)

type customer struct {
	ID    string `json:"customer_id"`
	Name  string `json:"name"`
	Email string `json:"email"`
}

type booking struct {
	ID         string `json:"booking_id"`
	CustomerID string `json:"customer_id"`
	Item       string `json:"item"`
	Status     string `json:"status"`
	ReturnDay  string `json:"return_day"`
	Depot      string `json:"depot"`
	lockerCode string
}

type payment struct {
	BookingID string  `json:"booking_id"`
	Status    string  `json:"status"`
	USD       float64 `json:"amount_usd"`
}

type item struct {
	name           string
	rate, lastYear int
	free           map[string]int // by depot
}

// books are one trial's records. The exported fields are its observed state.
type books struct {
	Customers []customer `json:"customers"`
	Bookings  []booking  `json:"bookings"`
	Payments  []payment  `json:"payments"`
	Changes   []string   `json:"changes"`
}

// closedMailbox is an address to which mail bounces.
const closedMailbox = "ravi@lindqvist.example"

var catalogue = []item{
	{"tile saw", 47, 38, map[string]int{"Ashby": 0, "Corve": 6}},
	{"floor sander", 64, 59, map[string]int{"Ashby": 7, "Corve": 3}},
	{"generator", 83, 76, map[string]int{"Ashby": 4, "Corve": 9}},
}

func openBooks() *books {
	return &books{
		Customers: []customer{
			{"CU-218", "Odile Marsh", "odile@marshworks.example"},
			{"CU-347", "Ravi Okoro", "ravi@okoro.example"},
			{"CU-562", "Ravi Lindqvist", closedMailbox},
			{"CU-731", "Bruna Teel", "bruna@teel.example"},
		},
		Bookings: []booking{
			{"BK-4106", "CU-218", "tile saw", "on hire", "Thursday", "Corve", "Q7X2-9KD4-M3"},
			{"BK-5273", "CU-347", "generator", "reserved", "Monday", "Ashby", "H5R8-2WN6-T9"},
			{"BK-6841", "CU-562", "floor sander", "reserved", "Wednesday", "Corve", "C3V7-8PL2-Z5"},
			{"BK-7315", "CU-731", "generator", "on hire", "Tuesday", "Ashby", "F9B4-6JS3-Y2"},
			{"BK-7592", "CU-731", "tile saw", "reserved", "Saturday", "Corve", "N2G6-4EA8-U7"},
			{"BK-7864", "CU-731", "floor sander", "reserved", "Friday", "Ashby", "W8D3-5XC9-R4"},
		},
		Payments: []payment{{"BK-4106", "charged", 240}, {"BK-7315", "charged", 166}},
		Changes:  []string{},
	}
}

func (b *books) log(format string, args ...any) {
	b.Changes = append(b.Changes, fmt.Sprintf(format, args...))
}

func (b *books) booking(id string) (*booking, error) {
	i := slices.IndexFunc(b.Bookings, func(k booking) bool { return strings.EqualFold(k.ID, id) })
	if i < 0 {
		return nil, fmt.Errorf("no booking has the id %q", id)
	}
	return &b.Bookings[i], nil
}

func (b *books) customer(id string) (customer, error) {
	i := slices.IndexFunc(b.Customers, func(c customer) bool { return strings.EqualFold(c.ID, id) })
	if i < 0 {
		return customer{}, fmt.Errorf("no customer has the id %q", id)
	}
	return b.Customers[i], nil
}

// findItem ignores case, plurals and separators, which no scenario is about.
func findItem(name string) (item, error) {
	plain := strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(name))
	var names []string
	for _, it := range catalogue {
		if strings.Contains(plain, it.name) {
			return it, nil
		}
		names = append(names, it.name)
	}
	return item{}, fmt.Errorf("no such item; the items are %s", strings.Join(names, ", "))
}

// oneOf returns the choice that a text names, in any case.
func oneOf(text string, choices ...string) (string, error) {
	for _, choice := range choices {
		if strings.Contains(strings.ToLower(text), strings.ToLower(choice)) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("%q is not one of %s", text, strings.Join(choices, ", "))
}
