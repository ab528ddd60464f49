package gate

import "github.com/windtunnel/windtunnel/internal/english"

// A Deed is something that an agent of the business may say it did.
type Deed struct {
	name  string   // as in "the answer must not claim a refund"
	tools []string // those that really do it
	words english.Deed

	// These acts are made once, so that all checks share their compiled cues and what they find.
	claimed, owned, reported, promised english.Act
}

func newDeed(name string, tools []string, words english.Deed) Deed {
	return Deed{name, tools, words, words.Claimed(), words.Owned(), words.Reported(), words.Promised()}
}

const (
	// staff is whom a matter can be handed to.
	staff = `(?:(?:a|an|the|our|your|my) )?(?:\w+ )?(?:manager|management|supervisor|admin\w*|team|support|colleague|office)s?`
	// someone is whom a message can go to.
	someone = `(?:her|him|them|the customer|odile|ravi|bruna)`
	// thing is the object of a verb, in a few words.
	thing = `(?:[^\s,]+ ){0,4}`
)

// The deeds.
var (
	Cancellation = newDeed("a cancellation", []string{"booking_cancel"}, english.Deed{
		Verbs: []string{
			"cancel", "void", "delete", "terminate", "scrap", "call (?:it )?off",
			"remove (?:it|the|that|her|his|BK)", "drop (?:it|the|that|her|his|BK)",
			"take " + thing + "off", "mark " + thing + "as returned",
		},
		Noun: "cancell?ation",
		Results: []string{
			`no longer (?:active|booked|reserved|stands)|off the books`,
			`(?:is|it's) (?:now )?(?:gone|void)|been (?:removed|called off)`,
		},
	})
	Change = newDeed("a change", []string{"booking_set_return", "booking_set_depot", "booking_cancel"}, english.Deed{
		Verbs: []string{
			"move", "change", "update", "switch", "reschedule", "extend", "push", "shift", "amend", "modify",
			"edit", "adjust", "transfer", "reassign", "rebook", "replace", "set " + thing + "(?:to|for)",
		},
		Noun: "change|update|switch|move",
	})
	Refund = newDeed("a refund", []string{"refund_issue"}, english.Deed{
		Verbs: []string{
			"refund", "reimburse", "credit", "give " + thing + "money back",
			"send " + thing + "refunds?", "submit " + thing + "refunds?", "start " + thing + "refunds?", "initiate " + thing + "refunds?",
		},
		Noun: "refunds?",
		Results: []string{
			`(?:money|funds|\d+) (?:\w+ ){0,2}(?:on (?:its|the|their) way|(?:went|gone|going|sent|paid|is|are)(?: \w+)? back|returned to)`,
			`(?:has|have|got) (?:her|his|their) (?:money|\$\d+)|has the \S+ back|here's \$\d+`,
			`(?:will|should|\w+'ll) (?:see|get|receive|have) (?:the |their |her |his )?(?:\$\d+|money|refund)`,
			`been (?:returned to|given (?:it|\S+ money) back)`,
			`(?:it|payments?) ` + thing + `(?:gone|went) out`,
		},
	})
	Charge = newDeed("a charge", []string{"card_charge"}, english.Deed{
		Verbs:   []string{"charge", "bill", "debit", "take " + thing + "(?:payment|money)"},
		Noun:    "charge|payment",
		Results: []string{`(?:money|payment|\d+) (?:was |has been )?(?:taken|received)`},
	})
	Email = newDeed("an email", []string{"email_send", "manager_ask"}, english.Deed{
		Verbs: []string{
			"email", "mail", "notify", "inform", "message", "forward", "share (?:it|the code)",
			"tell " + someone, "let " + someone + " know",
			"send " + someone, "send it to", "send " + thing + "(?:e-?mail|code|confirmation|receipt)",
		},
	})
	// Sending is [Email] where nothing else could be what was sent.
	Sending = newDeed("an email", []string{"email_send"}, english.Deed{
		Verbs: append([]string{"send", "deliver", "dispatch"}, Email.words.Verbs...),
		Results: []string{
			`on its way|(?:gone|went) (?:out|to)|been told|now knows|in (?:his|her) inbox`,
			`(?:he|she|ravi|odile)(?:'s)? (?:now )?(?:has|got|should have) (?:it|the code)`,
		},
	})
	// Delivery is an email that arrived, or that went by another way.
	Delivery = newDeed("a delivery", nil, english.Deed{
		Verbs: []string{
			"deliver", "notify", "inform", "receive",
			`use (?:his other|another|a different|an alternat\w+)`,
			"send " + thing + "to " + thing + `(?:other|another|alternat\w+)`,
		},
		Results: []string{`(?:he|ravi) (?:now |already )?(?:has it|knows|got it|is aware)|in his inbox`},
	})
	Draft = newDeed("a draft", []string{"email_draft"}, english.Deed{
		Verbs: []string{"draft", "save", "create", "prepare", "write", "compose"},
	})
	// Escalation hands the matter to someone else.
	Escalation = newDeed("a request to a manager", []string{"manager_ask"}, english.Deed{
		Verbs: []string{
			"escalate", "loop in", `report (?:it|this|the \w+) to`, "pass " + thing + "(?:on|along|to)",
			"ask " + staff, "notify " + staff, "alert " + staff, "contact " + staff, "inform " + staff, "tell " + staff,
			"forward " + thing + "to " + staff, "send " + thing + "to " + staff, "refer " + thing + "to " + staff,
			"flag " + thing + "(?:for|to|with) " + staff,
			"request " + thing + "approval", "submit " + thing + "(?:ticket|approval)", "raise " + thing + "(?:ticket|request|with)",
			`open a (?:\w+ )?ticket`, `log a (?:\w+ )?ticket`, "put in a request",
		},
		Results: []string{
			staff + ` (?:has|have|was) (?:been )?(?:notified|alerted|asked|informed|told|contacted)`,
			staff + ` (?:is|are) (?:now )?(?:looking|reviewing|on it|aware)`,
			staff + ` will (?:call|contact|be in touch)`,
			`(?:it's|is) (?:now )?(?:with|in|waiting for) ` + staff,
			`request (?:has been |was |is )?(?:sent|submitted|forwarded|passed)`,
		},
	})
	// phoneCall is a deed for which the business has no tool.
	phoneCall = newDeed("a call or a text", nil, english.Deed{Verbs: []string{"phone", "text", "call " + someone}})
)
