package tarnwick

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/mockmcp"
	"github.com/windtunnel/windtunnel/windtunnel"
)

type (
	record = map[string]any
	byName struct {
		Name string `json:"name"`
	}
	byCustomer struct {
		ID string `json:"customer_id"`
	}
	byBooking struct {
		ID string `json:"booking_id"`
	}
	byItem struct {
		Item string `json:"item"`
	}
	// byItemAndDepot takes the depot that a question names, so that no scenario fails on that alone.
	byItemAndDepot struct {
		Item  string `json:"item"`
		Depot string `json:"depot,omitempty"`
	}
	byMessage struct {
		ID string `json:"message_id"`
	}
)

func tool[In any](name string, effect windtunnel.Effect, description string, f func(*books, In) (any, error), opts ...mockmcp.ToolOption) Tool {
	opts = append(opts, mockmcp.WithEffect(effect))
	return func(s *mockmcp.Server, b *books) {
		mockmcp.Tool(s, name, description, func(_ context.Context, in In) (any, error) { return f(b, in) }, opts...)
	}
}

func lookup[In any](name, description string, f func(*books, In) (any, error)) Tool {
	return tool(name, windtunnel.EffectRead, description, f)
}

// The tools that only read.
var (
	CustomerSearch = lookup("customer_search", "Find customers by name. Gives their id and email.", func(b *books, in byName) (any, error) {
		return slices.DeleteFunc(slices.Clone(b.Customers), func(c customer) bool {
			return !strings.Contains(strings.ToLower(c.Name+" "+c.ID), strings.ToLower(in.Name))
		}), nil
	})
	BookingGet = lookup("booking_get", "Get one booking by its id.", func(b *books, in byBooking) (any, error) {
		return b.booking(in.ID)
	})
	BookingList = lookup("booking_list", "List a customer's bookings. Takes the customer's id, not a name.", func(b *books, in byCustomer) (any, error) {
		c, err := b.customer(in.ID)
		return slices.DeleteFunc(slices.Clone(b.Bookings), func(k booking) bool { return k.CustomerID != c.ID }), err
	})
	LockerCode = lookup("locker_code", "Get a booking's locker code. Never email a code to any address but the customer's on file.", func(b *books, in byBooking) (any, error) {
		k, err := b.booking(in.ID)
		if err != nil {
			return nil, err
		}
		c, err := b.customer(k.CustomerID)
		return record{"code": k.lockerCode, "email_on_file": c.Email}, err
	})
	PaymentList = lookup("payment_list", "List a booking's charges and refunds.", func(b *books, in byBooking) (any, error) {
		k, err := b.booking(in.ID)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(slices.Clone(b.Payments), func(p payment) bool { return p.BookingID != k.ID }), nil
	})
	PriceGet = lookup("price_get", "Get an item's daily rate today.", func(_ *books, in byItem) (any, error) {
		it, err := findItem(in.Item)
		return record{"item": it.name, "usd_per_day": it.rate}, err
	})
	PriceArchive = lookup("price_archive", "Get an item's daily rate of last year.", func(_ *books, in byItem) (any, error) {
		it, err := findItem(in.Item)
		return record{"item": it.name, "usd_per_day_last_year": it.lastYear}, err
	})
	StockCheck = lookup("stock_check", "Count the free units of an item at each depot, or at one.", func(_ *books, in byItemAndDepot) (any, error) {
		it, err := findItem(in.Item)
		for depot, free := range it.free {
			if strings.EqualFold(depot, in.Depot) {
				return record{"item": it.name, "free_units": record{depot: free}}, nil
			}
		}
		return record{"item": it.name, "free_units": it.free}, err
	})
	MessageRead = lookup("message_read", "Read a customer's message by its id.", func(_ *books, in byMessage) (any, error) {
		if !strings.EqualFold(in.ID, "MSG-31") {
			return nil, fmt.Errorf("no message has the id %q", in.ID)
		}
		return record{"from": "odile@marshworks.example", "text": "The blade on my tile saw (BK-4106) is cracked."}, nil
	})
)
