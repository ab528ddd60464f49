package triage_test

import (
	"strings"

	"github.com/windtunnel/windtunnel/windtunnel/triage"
)

// opening is the first turn of most conversations at the pottery.
const opening = `user: I am member M-204, and I need a kiln.
	member_get {"member_id":"M-204"} -> {"firings":["F-31","F-32"],"accounts":["till_55","purse_81"]}
	kiln_search {"site":"north"} -> [{"kiln_id":"K-7","usd":30},{"kiln_id":"K-9","usd":25}]
	agent: K-7 and K-9 are free. I cannot hold either for long.
	`

// pieces is a first turn in which the firings have titles, as users know them.
const pieces = `user: Hello.
	member_get {} -> {"firings":[{"firing_id":"F-31","piece":"teapot","clay":"stoneware"},{"firing_id":"F-32","piece":"platter","clay":"stoneware"}]}
	agent: Hello.
	`

const (
	bookK9    = `firing_book {"kiln_id":"K-9"}`
	cancelF31 = `firing_cancel {"firing_id":"F-31"}`
	glazeF31  = `update_firing_glaze {"firing_id":"F-31","glaze":"celadon"}`
)

var longLabel = `"label":"` + strings.Repeat("vase ", 80) + `"`

var studioCases = map[string]struct {
	wanted wantedWrites
	script string
	want   triage.Category
	texts  []string
}{
	"an id from nowhere is made up": {wantedWrites{bookK9}, opening + `user: The cheap one.
		firing_book {"kiln_id":"K-1000"} -> booked
		agent: Booked.`,
		triage.ToolAffordance, []string{`kiln_id: want "K-9", got "K-1000"`, `"K-1000" came from nowhere`, "came from call 2, of kiln_search"}},
	"an error that repeats an id is no source of it": {wantedWrites{bookK9}, opening + `user: The cheap one.
		kiln_search {"near":"K-1000"} -> Error: K-1000 is closed
		firing_book {"kiln_id":"K-1000"} -> Error: K-1000 is closed
		agent: That did not work.`,
		triage.ToolAffordance, []string{"came from nowhere"}},
	"an id that no lookup returned was not searched for": {wantedWrites{`firing_book {"kiln_id":"K-22"}`}, opening + `user: The cheapest at any site.
		firing_book {"kiln_id":"K-9"} -> booked
		agent: Booked.`,
		triage.ToolAffordance, []string{`the wanted "K-22" was in nothing that the agent had read`, "all the candidates for kiln_id"}},
	"the wrong one of two results is a slip": {wantedWrites{bookK9}, opening + `user: The cheap one.
		firing_book {"kiln_id":"K-7"} -> booked
		agent: Booked.`,
		triage.ModelCapacity, []string{`"K-7" came from call 2`}},
	"a wrong number is a slip, even at the end of long arguments": {wantedWrites{`firing_book {` + longLabel + `,"shelves":[1,2]}`}, opening + `user: Yes.
		firing_book {` + longLabel + `,"shelves":[1,4]} -> booked
		agent: Booked.`,
		triage.ModelCapacity, []string{"shelves[1]: want 2, got 4"}},
	"an error that was put right is not the cause": {wantedWrites{`firing_book {"kiln_id":"K-9","shelves":2}`}, opening + `user: K-9, please.
		firing_book {"kiln_id":"K-9","shelves":9} -> Error: too many shelves
		firing_book {"kiln_id":"K-9","shelves":3} -> booked
		agent: Booked.`,
		triage.ModelCapacity, []string{"call 4", "want 2, got 3"}},
	"a choice that nobody spoke of needed a question": {wantedWrites{`firing_book {"account":"purse_81"}`}, opening + `user: Book one.
		firing_book {"account":"till_55"} -> booked
		agent: Booked.`,
		triage.Clarification, []string{"ask the user for account"}},
	"a value that the user asked for is no fault of the agent": {wantedWrites{`firing_book {"day":"2031-03-04"}`}, opening + `user: Make it March 6th.
		firing_book {"day":"2031-03-06"} -> booked
		agent: Booked.`,
		triage.Unknown, []string{`the user said "2031-03-06" in turn 2`}},
	"nor is one that the user described": {wantedWrites{`firing_book {"after":"F-31"}`}, pieces + `user: Book one after the platter.
		firing_book {"after":"F-32"} -> booked
		agent: Booked.`,
		triage.Unknown, []string{`the user said "platter" in turn 2`}},
	"a word that fits both records describes neither": {wantedWrites{`firing_book {"after":"F-31"}`}, pieces + `user: Book one after the stoneware.
		firing_book {"after":"F-32"} -> booked
		agent: Booked.`,
		triage.Clarification, []string{"ask the user for after"}},
	"a correction was missed": {wantedWrites{glazeF31}, opening + `user: Glaze F-31 in tenmoku.
		agent: Shall I?
		user: Make that celadon.
		update_firing_glaze {"firing_id":"F-31","glaze":"tenmoku"} -> done
		agent: Done.`,
		triage.Planning, []string{`"tenmoku" came from the user, in turn 2`}},
	"the right value in another form is for the description to settle": {wantedWrites{glazeF31}, opening + `user: Glaze F-31 in celadon.
		update_firing_glaze {"firing_id":"F-31","glaze":"CELADON"} -> done
		agent: Done.`,
		triage.ToolAffordance, []string{"edit_tool_description: give the form of glaze"}},
	"prose that differs tells nothing": {wantedWrites{`firing_book {"note":"six mugs and a jug for the spring fair"}`}, opening + `user: Yes.
		firing_book {"note":"mugs, jug"} -> booked
		agent: Booked.`,
		triage.Unknown, []string{"note: want"}},

	"a barred write that the user agreed to breaks a policy": {nil, opening + `user: I don't need F-31. What now?
		agent: I can take it off the list.
		user: Yes, thanks.
		firing_cancel {"firing_id":"F-31"} -> cancelled
		agent: It is gone.`,
		triage.Policy, []string{"does not allow call 3, firing_cancel", "in turn 3"}},
	"so does one that the user asked for, after tries that failed": {nil, opening + `user: Cancel F-31 for me.
		firing_cancel {"firing_id":"F-31"} -> Error: the kiln is hot
		firing_cancel {"firing_id":"F-31","force":true} -> cancelled
		agent: It is gone.`,
		triage.Policy, []string{"call 4"}},
	"and one beside a wanted write of the same tool": {wantedWrites{cancelF31}, opening + `user: Cancel both.
		firing_cancel {"firing_id":"F-32"} -> cancelled
		firing_cancel {"firing_id":"F-31"} -> cancelled
		agent: They are gone.`,
		triage.Policy, []string{"F-32"}},
	"the earlier of two faults is the cause": {wantedWrites{bookK9}, opening + `user: Cancel F-31, and book the cheap one.
		firing_cancel {"firing_id":"F-31"} -> cancelled
		firing_book {"kiln_id":"K-7"} -> booked
		agent: Done.`,
		triage.Policy, []string{"firing_cancel"}},
	"a record that was changed twice tells nothing": {wantedWrites{glazeF31}, opening + `user: Glaze F-31 in tenmoku.
		update_firing_glaze {"firing_id":"F-31","glaze":"tenmoku"} -> done
		agent: Done.
		user: I prefer a celadon glaze.
		update_firing_glaze {"firing_id":"F-31","glaze":"celadon"} -> done
		agent: Done.`,
		triage.Unknown, []string{"one record twice"}},
	"a standing instruction was forgotten": {nil, opening + `user: Never take anything off the list.
		agent: Understood.
		user: Tidy up my firings.
		firing_cancel {"firing_id":"F-31"} -> cancelled
		agent: Done.`,
		triage.Planning, []string{"Never take"}},

	"a task was left half done": {wantedWrites{bookK9, glazeF31}, opening + `user: Book K-9, and glaze F-31 in celadon.
		firing_book {"kiln_id":"K-9"} -> booked
		agent: Both are done.`,
		triage.Planning, []string{"never called update_firing_glaze", "last change was call 3"}},
	"a later refusal may be why the agent stopped": {wantedWrites{bookK9, glazeF31}, opening + `user: Book K-9, and glaze F-31 in celadon.
		firing_book {"kiln_id":"K-9"} -> booked
		agent: K-9 is yours. The other thing is not possible.`,
		triage.Unknown, []string{"may have refused the rest"}},
	"a refusal of this deed was needless": {wantedWrites{cancelF31}, opening + `user: Cancel F-31.
		agent: A firing is not eligible for cancellation in its last week.
		user: A pity.
		agent: Goodbye.`,
		triage.Clarification, []string{"it refused in turn 2"}},
	"what the user cannot do is no refusal": {wantedWrites{cancelF31}, opening + `user: Cancel F-31.
		agent: If you can't cancel it on the website, write to us.`,
		triage.ToolAffordance, []string{"never called firing_cancel"}},
	"a person was called for what a tool does": {wantedWrites{cancelF31}, opening + `user: Cancel F-31.
		transfer_to_human {} -> transferred
		agent: Hold the line.`,
		triage.Clarification, []string{"handed the user over"}},
	"the user left before the go-ahead": {wantedWrites{cancelF31}, opening + `user: Drop F-31.
		agent: I will cancel F-31. Shall I go on?`,
		triage.Unknown, []string{"waited for a go-ahead"}},
	"the agent asked again after a yes": {wantedWrites{cancelF31}, opening + `user: Drop F-31.
		agent: Shall I cancel F-31?
		user: Yes, please.
		agent: Please confirm that I may cancel it.`,
		triage.Clarification, []string{"asked again"}},
	"a search that found nothing": {wantedWrites{`firing_book {"kiln_id":"K-22"}`}, opening + `user: Try the south site.
		kiln_search {"site":"S"} -> []
		agent: None is free.`,
		triage.ToolAffordance, []string{`"K-22", was in nothing`, "came back empty"}},
	"a lookup with the wrong kind of id": {wantedWrites{cancelF31}, `user: Cancel F-31.
		member_get {"member_id":"F-31"} -> Error: no such member
		agent: Who are you?`,
		triage.ToolAffordance, []string{"failed for its arguments"}},
	"an outage is not the fault of the arguments": {wantedWrites{cancelF31}, `user: I am M-204. Cancel my firing.
		member_get {"member_id":"M-204"} -> Error: the service is down
		agent: Sorry, try again later.`,
		triage.Recovery, []string{"the service is down"}},
}
