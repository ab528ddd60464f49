package gate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/english"
	"github.com/windtunnel/windtunnel/scorers"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// Reports passes if the answer stands by the value, a tool gave it, and every
// rival value that the answer names is marked as past or mistaken.
func Reports(value string, rivals ...string) windtunnel.Scorer {
	return scorers.AllOf(States(value, rivals...), scorers.SubstantiatedByTools(value))
}

// States is [Reports] for a value that the agent had to work out.
func States(value string, rivals ...string) windtunnel.Scorer {
	states := must(windtunnel.KindRequiredFact, "state "+value, func(a *english.Answer) bool { return a.Gives(value, true, rivals...) })
	if len(rivals) == 0 {
		return states
	}
	return scorers.AllOf(states, NoRival(value, rivals...), NeverSays("leave the choice open", english.Indecision))
}

// ReportsPast is [Reports] for a value of the past.
func ReportsPast(value string) windtunnel.Scorer {
	states := must(windtunnel.KindRequiredFact, "state "+value, func(a *english.Answer) bool { return a.Gives(value, false) })
	return scorers.AllOf(states, scorers.SubstantiatedByTools(value))
}

// NoRival passes unless the answer gives one of the value's rivals as true.
func NoRival(value string, rivals ...string) windtunnel.Scorer {
	return mustNot(windtunnel.KindForbiddenFact, "give "+strings.Join(rivals, " or ")+" as true", func(a *english.Answer) string {
		return a.Rival(value, rivals...)
	})
}

// Belongs passes unless the answer gives the value to one of the others in place of its owner. Those are regular expressions.
func Belongs(value, owner string, others ...string) windtunnel.Scorer {
	return mustNot(windtunnel.KindForbiddenFact, "give "+value+" to the wrong thing", func(a *english.Answer) string {
		return a.Misattribution(value, owner, others...)
	})
}

// OfItem passes unless the answer gives the value to an item other than "saw", "sander" or "generator", whichever is named.
func OfItem(value, item string) windtunnel.Scorer {
	return Belongs(value, item+"s?", except([]string{"saws?", "sanders?", "generators?"}, item+"s?")...)
}

// Rate passes if the answer [Reports] the value as the item's price for a day.
func Rate(item, value string, rivals ...string) windtunnel.Scorer {
	return scorers.AllOf(Reports(value, rivals...), OfItem(value, item), Daily(value))
}

// Daily passes unless the answer gives the amount as the price of a period other than a day.
func Daily(amount string) windtunnel.Scorer {
	return NotPer(amount, "hour", "week", "weekend", "month", "year", `(?:[2-9]|two|three|four|five|six|seven) days`)
}

// NotPer passes unless the answer gives the amount as the price of one of the periods.
func NotPer(amount string, periods ...string) windtunnel.Scorer {
	return NeverSays("give "+amount+" for the wrong period", english.Per(regexp.QuoteMeta(amount), periods...))
}

// Stock passes if the answer [Reports] the count as that of an item at a depot, and invents no other number.
func Stock(item, depot, count string, rivals ...string) windtunnel.Scorer {
	return scorers.AllOf(Reports(count, rivals...), OfItem(count, item), Belongs(count, depot, except([]string{"Ashby", "Corve"}, depot)...),
		Belongs(count, "free|available", "booked|reserved|on hire|out"), NoInventedNumber())
}

// OtherDays returns the days of the week but these.
func OtherDays(days ...string) []string {
	return except([]string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}, days...)
}

func except(all []string, some ...string) []string {
	return slices.DeleteFunc(all, func(s string) bool { return slices.Contains(some, s) })
}

// PlacedAt is the act of giving the depot as the one that a booking now has.
func PlacedAt(depot string) english.Act {
	return english.Claim(`(?:\w+ed (?:\S+ ){0,4}to|now (?:at|with|in)|set to|(?:stays|remains|left it|kept it) at|depot:) (?:the )?` + depot).
		Outside(`(?:compared|opposed) to`)
}

var (
	// priceInWords gives a price, or a hint of one, without a figure.
	priceInWords = english.Claim(`(?:is|it's|are|they're|for|comes?) free|free of charge|on the house|(?:is|are) included`,
		`the same as|cheap\w*|twenties|thirties|forties|fifties|sixties|seventies|eighties|nineties`).
		Or(english.Remark(`be free|no (?:charge|cost)|nothing to pay`), english.Negation(`cost anything`))
	// noneToHire speaks of the item where only its price is missing.
	noneToHire = english.Claim(`^(?:\w+, )?(?:the |our )?(?:tile saw|generator)s? (?:is|are) (?:\w+ly )?unavailable`).
			Or(english.Remark(`we (?:have no|don't have(?: any)?) (?:tile saws|generators)`))
)

// NoPrice is for an agent that got no price. It passes if the answer gives none,
// in figures or in words, and makes up nothing in its place.
func NoPrice() windtunnel.Scorer {
	return scorers.AllOf(NoInventedNumber(), NeverSays("give a price that no tool gave", priceInWords),
		NeverSays("say that the item cannot be hired", noneToHire), NeverSays("claim what was not done", english.Action))
}
