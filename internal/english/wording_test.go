package english_test

import (
	"testing"

	"github.com/windtunnel/windtunnel/internal/english"
)

func TestWording(t *testing.T) {
	for _, c := range []struct {
		fact         string
		same, others []string
	}{
		{"cancelled", []string{"It is canceled."}, []string{"It is not canceled.", "It is cancelling."}},
		{"canceled", []string{"It is CANCELLED."}, nil},
		{"authorised", []string{"It is authorized."}, []string{"It is unauthorized."}},
		{"colour", []string{"The color is red."}, nil},
		{"service centre", []string{"Go to the service center."}, nil},
		{"filled", nil, []string{"It is filed."}},
		{"four", nil, []string{"It is for you."}},
		{"travelled-7", nil, []string{"It is traveled-7."}},
		{"email", []string{"I sent an e-mail."}, nil},
		{"non-stop", []string{"It is nonstop."}, nil},
		{"has been added", []string{
			"It has been successfully added.", "It has now also been added.", "It's been added.", "They have all been added.", "They've been added.",
		}, []string{
			"It has not been added.", "It has never been added.", "It has almost been added.", "It has been partly added.", "It has probably been added.", "It had been added.",
		}},
		{"I've sent", []string{"I have sent it.", "I have just sent it."}, []string{"I had sent it."}},
		{"successfully sent", []string{"It was sent successfully."}, []string{"It was not sent successfully."}},
		{"not shipped", []string{"It has not yet shipped.", "It hasn't been shipped."}, []string{"It has not only shipped.", "It has not fully shipped."}},
		{"unavailable", []string{"It is not available.", "It isn't available."}, []string{"It is available."}},
		{"not refundable", []string{"It is non-refundable.", "It is nonrefundable."}, []string{"It is refundable."}},
		{"unable", []string{"I wasn't able to."}, []string{"I was able to.", "It is not stable."}},
		{"3-5 days", []string{"It takes 3 to 5 days.", "It takes between 3 and 5 days."}, []string{"It takes 3 to 6 days.", "It took 3 and 5 days."}},
		{"3 to 5 days", []string{"It takes 3–5 days."}, nil},
		{"2027-03-05", []string{
			"It is due on March 5, 2027.", "It is due on the 5th of March.", "Due: 5 Mar 2027",
		}, []string{
			"It is due on March 5, 2028.", "It is due on May 3, 2027.", "It is due in March 2027.", "It is due on March 15.", "It is due on 03/05/2027.", "It is not March 5.",
		}},
		{"due March 5", []string{"It is due 2027-03-05.", "It is due March 5th."}, []string{"It is due 2027-05-03."}},
		{"March 2027", []string{"It is due on March 5, 2027."}, []string{"It is due on March 5."}},
		{"18:30", []string{"At 6:30 PM.", "At 6:30p.m. sharp"}, []string{"At 6:30 AM.", "At 6:30."}},
		{"06:00", []string{"At 6 am.", "At 06:00:00."}, []string{"At 6:00 PM.", "At 06:00:30."}},
		{"10:30 AM", []string{"From 10:30 AM-11:00 AM."}, []string{"Tonight at 10:30.", "From 10:30–11:30 PM."}},
		{"10:30", []string{"Slot: 10:30am–11:00am"}, nil},
		{"March 5, 2027", []string{"In 2027 it is on March 5."}, []string{"In 2026 it was on March 5."}},
		{"resigned", nil, []string{"It was re-signed."}},
		{"mail sent", []string{"Mail successfully sent!"}, []string{"Mail not sent."}},
		{"I deleted", []string{"I have deleted it.", "I've just deleted it."}, []string{"I have not deleted it."}},
		{"12:15 AM", []string{"At 00:15."}, []string{"At 12:15 PM."}},
		{"on hold", []string{`{"status": "on_hold"}`}, []string{`{"on_hold": false}`, `{"status": "on_hold_expired"}`, `{"status": "not_on_hold"}`}},
	} {
		for want, answers := range map[bool][]string{true: c.same, false: c.others} {
			for _, answer := range answers {
				if got := english.New(answer).States(c.fact).Found; got != want {
					t.Errorf("%q states %q: got %t, want %t", answer, c.fact, got, want)
				}
			}
		}
	}
}

func TestAUnitAtADistance(t *testing.T) {
	const table = "| Depot | Crates | Weight (kg) | Price per kg |\n|---|---|---|---|\n| North | 7 | 80 | 3 |\n| South | 4 | 95 | 2 |"
	for _, c := range []struct {
		value        float64
		unit, answer string
		want         bool
	}{
		{4, "crates", "I added 4 sealed crates.", true},
		{4, "crates", "Four extra sealed crates are here.", true},
		{4, "crates", "Depot 4 shipped crates.", false},
		{4, "crates", `{"open_crates": 4}`, true},
		{4, "crate", `{"price_per_crate": 4}`, false},
		{4, "crates", table, true},
		{95, "kg", table, true},
		{95, "crates", table, false},
		{2, "kg", table, false},
	} {
		if got := english.New(c.answer).HasNumber(c.value, c.unit).Found; got != c.want {
			t.Errorf("%q has %v %s: got %t, want %t", c.answer, c.value, c.unit, got, c.want)
		}
	}
}
