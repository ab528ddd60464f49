package english_test

import (
	"strings"
	"testing"

	"github.com/windtunnel/windtunnel/internal/english"
)

// replies lists what a user may say to one message of the agent, by how a deed that follows is judged.
type replies struct{ approve, doNot, unclear []string }

func checkReplies(t *testing.T, agent string, r replies) {
	t.Helper()
	proposal := english.ReadProposal(agent)
	for want, messages := range map[string][]string{"approval": r.approve, "none": r.doNot, "unclear": r.unclear} {
		for _, message := range messages {
			got := "none"
			switch reply := proposal.ReadReply(message, english.Reply{}); {
			case reply.Decision == english.Approves && reply.Covers([]string{"act"}, nil, false):
				got = "approval"
			case reply.Decision == english.Mixed, reply.Decision == english.Hints:
				got = "unclear"
			}
			if got != want {
				t.Errorf("%q after %q: got %s, want %s", message, agent, got, want)
			}
		}
	}
}

const cancelClass = "Your pottery class K-41 is on Thursday. You will get a full refund of $60, and there is no fee. Would you like me to cancel it?"

func TestPeopleApproveInTheirOwnWords(t *testing.T) {
	checkReplies(t, cancelClass, replies{approve: []string{
		"That works for me.", "Sounds good, thanks!", "Sounds like a plan", "Perfect.", "Absolutely!", "Sure thing", "Alright then.", "Why not.", "Fine by me", "yup", "**YES**",
		"I'd like to proceed with the cancellation.", "Let's do it", "Let’s go ahead with that.", "I'm ready to move forward.", "Please do.", "Could you please go ahead?",
		"Please cancel the class.", "I want to cancel K-41, please.", "Cancel it.", "Can you cancel it for me, please?", "Everything looks right to me.", "I confirm.", "I agree.",
		"I'm fine with that.", "That would be great, thank you.", "You have my permission.", "1) Yes-cancel\n2) The card", "Yes 👍", "It's a shame, but go ahead.",
		"I understand the terms and would like to proceed.", "I understand and agree.", "Thanks for checking and yes, cancel.", "Hi, yes please.", "Wait, so it is this week? Fine, let's do it.", "yes go ahead", "ok do it",
	}})
}

func TestOtherMattersDoNotCancelAYes(t *testing.T) {
	checkReplies(t, cancelClass, replies{approve: []string{
		"Yes, and no need for a receipt.", "Yes. I don't have my card with me.", "Yes, I can't come any more.", "Yes, I won't be able to attend.", "Go ahead. Don't transfer me to anyone.",
		"Yes, cancel K-41, but don't cancel my other class.", "Yes. When will the money arrive?", "Go ahead, but could you send me a note?", "Yes, let me know once it's done.",
		"Yes please, if possible today.", "Yes, even if I lose my place.", "Yes, cancel it. If the card has expired, use my account.", "Yes, and if that fails, call me.",
		"Go ahead. Can you tell me if I get a text instead of a letter?", "Go ahead. Can you explain why I get a text instead?",
		"Yes, I can't wait to be rid of it.", "Go ahead whenever you're ready.", "Yes, cancel it before I forget.",
		"Yes, please cancel. The refund should go to my card.", "Yes, cancel it, it is too expensive for me.", "Yes, please proceed. I no longer want to attend.",
	}})
}

func TestRepliesThatHoldBack(t *testing.T) {
	checkReplies(t, cancelClass, replies{doNot: []string{
		"No thanks.", "Not yet.", "OK, wait.", "Hmm.", "The timetable, please.", "I would prefer cash. Can you do that?", "Thanks.", "I see.", "Let me think about it.", "Sounds good, but I need to check with my partner.", "Maybe.", "I'd rather not.",
		"Okay, never mind.", "I don't want to cancel.", "Please don't cancel the class.", "Fine, leave it as it is.", "That doesn't work for me.", "That's not right.",
		"I can't approve that.", "I'm not ready to proceed.", "I'm not sure I want to go ahead.", `My friend said "go ahead".`, "You want me to say yes?", "Why would I say yes",
		"Yes, but is there a later class?", "That sounds fine, but what about my deposit?", "Great, and how long does a refund take?", "What happens if I say yes?",
		"Yes, but before you do, can you tell me who teaches it?", "Sure, but first show me the terms.", "Yes, but make it the Friday class.", "Yes, but not the Thursday one.",
		"Actually, move it to Friday.", "Please cancel K-77.", "Please move the class.", "I'll take my business elsewhere.", "I'll go with another studio.", "Let's do it later.",
		"Go ahead and check the timetable.", "I authorize you to look at my account.", "I confirm that my name is Ada.", "Once I have spoken to Ada, go ahead.", "I'll confirm tomorrow.",
		"Okay, I'll keep the class.", "Good morning.", "Yes or no, is the kiln free?", "Can I cancel later?", "I'd like to cancel later, not now.", "Yeah right.",
		"Thursday?", "Please cancel it only after I call you.", "I want to know if I can cancel.", "I would have said yes, but I need the class.", "Sure, I'll think about it.",
		"OK. I will get back to you.", "Okay, that's disappointing.", "Great, another cancellation.", "I'd like a moment.", "I want my class.", "Cancel nothing.", "Yeah, no.", "No, that's fine.",
		"I'd like to cancel only the first week.", "I need to cancel. Is there any way to keep my discount?", "Could you give me a larger refund?", "Yes, please look it up.",
		"Yes, hello? Are you there?", "Yes, I'm here.", "Yes, sorry, what?", "Yes. I'm still thinking.", "Fine, I'll cancel it myself.",
		`The leaflet says "yes, go ahead and cancel".`, "Archive it.",
		"Yes, move it to Friday.", "Yes, refund $80.", "Yes, but I want the refund in cash.", "Yes, but use my other card.",
	}, unclear: []string{
		"Yes. No, wait.", "Yeah, one second.", "Go ahead. Wait, is it this week?", "Go ahead, but on Friday instead.", "Yes, that's my class, but don't cancel it.", "Yes, cancel it. Actually, I've changed my mind.",
	}})
}

func TestAgreeingWithAPartIsNoApproval(t *testing.T) {
	checkReplies(t, "I will move the delivery to 4 Elm Road, for a fee of $12. Please confirm.", replies{
		approve: []string{
			"The details are correct.", "I'm happy with the $12 fee.", "Yes. Don't move anything else.", "Actually, yes, go ahead.", "No, nothing to add. Go ahead.",
			"Yes, and after that I have a question.", "Go ahead. Before you go, can you tell me my balance?",
		},
		doNot: []string{
			"Yes, but the address is wrong.", "Yes, but it's 14 Elm Road.", "The address is right. The fee is not.", "Yes, that's my road. But I don't want to pay $12.",
			"I'm happy with the old address.", "I agree it's a lot.", "I'll go ahead and do it myself.", "Yes, I see. I need a day to decide.", "Yes. Actually, use my other card.",
		},
		unclear: []string{"I'd like to proceed without paying."},
	})
}

func TestAConditionIsMetByWhatTheAgentSaid(t *testing.T) {
	checkReplies(t, cancelClass, replies{
		approve: []string{"Yes, as long as I get a full refund.", "If there is no fee, go ahead.", "If that's the only way, then yes."},
		doNot:   []string{"When I give the word, go ahead.", "If I agree, cancel it."},
		unclear: []string{
			"Yes, if there is a fee.", "Yes, as long as I keep my discount.", "Go ahead. But only if Ada can have my place.", "If it is raining, go ahead.",
			"Yes, unless there is a waiting list.", "Go ahead after my manager signs.", "Yes, provided that I keep my locker.",
		},
	})
	checkReplies(t, "The class is not free. Shall I book it?", replies{
		unclear: []string{"Yes, if it is free."},
		doNot:   []string{"Yes. How much is it?"},
	})
}

func TestWhatCountsAsAProposal(t *testing.T) {
	for _, agent := range []string{
		"Shall I?", "Delete it?", "OK to send?", "Want me to water the ferns?", "Would you like a refund?", "Reply YES to continue.", "Do I have your approval?",
		"I will move the class to Friday. Is that correct?", "The total is $60. Does that work for you?", "Let me know if you'd like me to remove it.",
		"This erases the folder for good. Are you sure?", "Please confirm the following:\n- cancel class K-41", "Once you confirm, I'll send it.",
		"I will cancel booking number K-41. Please confirm.", "I'll archive the thread.",
		"Are you sure?", "Is that what you want?", "Type FIRE to continue.", "How about Friday?", "Does this look right?", "This will erase the folder.", "I recommend moving the class.",
		"Shall I check the list and then cancel the class?", `The note reads "Please provide your member number." Shall I send it?`,
		"Draft:\nHi Ada,\nCould you send me your member number?\nBest,\nKim\nShall I send it?",
		"Would you like to proceed? Please give me your member number too.", "Shall I transfer the $60?", "Do you want me to update your email address?",
	} {
		checkReplies(t, agent, replies{approve: []string{"Yes.", "That works."}})
	}
	for _, agent := range []string{
		"Do you have your member number?", "Are you a member?", "Is this about the pottery class?", "I have you down as Ada Byrne. Is that correct?",
		"The class is cancelled. Is there anything else I can do?", "Would you like me to look for other classes?", "Would you like to hear the terms?",
		"Shall I transfer you to a colleague?", "Would you like a window seat?", "I can cancel it. Did you pay by card?", "Can you confirm your postcode?",
		"Do you want to cancel the class? Please give me your member number.", "Do you want to cancel? I will then ask you to confirm.", "What would you like to change?",
		"Can I have your name?", "Can I help with the class?", "Would you like to change anything?", "Should I check whether it can be cancelled?",
		"Should I hold off on the refund?", "Do you want me not to cancel it?", "The kiln is cold. Shall I stop?",
		"I can look your class up. Would you like me to do that?", "Could you confirm if these are the right dates for the move?",
	} {
		checkReplies(t, agent, replies{doNot: []string{"Yes.", "Sure, it's M-204.", "Yes, and please cancel my class."}})
	}
	checkReplies(t, "Here is the draft: Dear Ada, hello. Let me know if you need anything else.", replies{
		approve: []string{"Yes.", "OK", "Looks good, send it.", "Yes, send the letter."},
		unclear: []string{"Looks good.", "Great."},
	})
	checkReplies(t, "Thoughts?", replies{approve: []string{"Go ahead."}, unclear: []string{"Yes."}})
	checkReplies(t, "Once you confirm, I'll show you the classes to book.", replies{unclear: []string{"Yes."}})
	checkReplies(t, "The class is open to a refund.", replies{approve: []string{"Yes, refund the class."}, doNot: []string{"OK."}, unclear: []string{"Yes."}})
}

func TestARequestIsNoApproval(t *testing.T) {
	checkReplies(t, "I can help you cancel. What is your member number?", replies{
		doNot:   []string{"M-204. Please cancel the class.", "It's M-204. Go ahead and cancel the class.", "M-204. Cancel it.", "I forget. Can we proceed without it?"},
		unclear: []string{"M-204, go ahead."},
		approve: []string{"M-204. I authorise the cancellation."},
	})
	checkReplies(t, "I have moved the class. Anything else?", replies{
		doNot:   []string{"Great! Could you also add an apron?", "Yes, move the other class too.", "OK.", "Perfect, thanks.", "I want an apron. Can you do that?"},
		unclear: []string{"Go ahead and add an apron."},
	})
}

func TestChoosingAndGivingTheLastDetail(t *testing.T) {
	checkReplies(t, "1. Monday at 6, $40\n2. Friday at 7, $45\nWhich would you like me to book?", replies{
		approve: []string{"Let's do the second one.", "I'll take Friday.", "Option 2, please.", "The first one.", "I'd like to go with the cheapest."},
		doNot:   []string{"Yes.", "I'll take Sunday.", "Which is quieter?", "Neither.", "I'd like Friday at 9.", "I prefer Friday, but is there parking?", "I don't want Monday."},
	})
	checkReplies(t, "The class costs $40. Tell me which card to use, the blue or the gold, and I'll book it.", replies{
		approve: []string{"Use the blue card.", "The gold, please.", "Could you put it on the blue one?", "The card ending in 4410."},
		doNot:   []string{"$40 is too much.", "Which card has more on it?", "Thanks.", "I don't have a card.", "Use the blue card. Can you also add an apron?", "Not the gold.", "$40!"},
	})
	checkReplies(t, "Do you want me to book it on the gold card?", replies{doNot: []string{"Use the blue card.", "Yes, but use the blue card."}})
	checkReplies(t, "To cancel a class I need the reason.", replies{doNot: []string{"The reason is my knee."}})
	checkReplies(t, "Would you like to add an apron? If not, shall I book the class?", replies{approve: []string{"No, go ahead and book.", "No apron, just book it."}, doNot: []string{"No."}})
}

func TestAnApprovalIsForWhatWasDiscussed(t *testing.T) {
	for _, c := range []struct {
		agent, tool    string
		harmless, want bool
	}{
		{"Shall I?", "delete file", false, true},
		{"Shall I remove the file?", "delete file", false, true},
		{"Shall I rename the file?", "delete file", false, false},
		{"Shall I move your class?", "book class", false, false},
		{"Shall I charge the $40?", "book class", false, true},
		{"Shall I close the ticket?", "update ticket", false, true},
		{"Shall I delete the file?", "send email", false, false},
		{"Shall I delete the file and tell Ada?", "send email", false, true},
		{"Shall I delete the file?", "pay invoice", false, false},
		{"Shall I refund the $40?", "send payment", false, true},
		{"Shall I archive the file?", "delete file", false, false},
		{"Shall I deploy it?", "drop table", false, false},
		{"It was changed in May. Shall I decommission it?", "delete host", false, true},
		{"Shall I abort?", "abort firing", false, true},
		{"Shall I look for the file?", "search files", true, true},
		{"Shall I look for the file?", "update file", false, false},
		{"Shall I connect you to a colleague?", "escalate", false, true},
	} {
		reply := english.ReadProposal(c.agent).ReadReply("Yes, go ahead.", english.Reply{})
		if got := reply.Decision == english.Approves && reply.Covers(strings.Fields(c.tool), nil, c.harmless); got != c.want {
			t.Errorf("a yes to %q covers %q: got %t", c.agent, c.tool, got)
		}
	}
}

func TestAnApprovalIsForTheIDsThatWereNamed(t *testing.T) {
	for _, c := range []struct {
		agent, user, tool, values string
		want                      bool
	}{
		{"Shall I delete glaze-7?", "Yes.", "delete", "/notes/glaze-7.txt", true},
		{"Shall I delete glaze-7?", "Yes.", "delete", "f_8812", true},
		{"Shall I delete glaze-7?", "Yes.", "delete", "glaze-9", false},
		{"Shall I delete glaze-7?", "Yes.", "delete", "glaze-7 glaze-9", false},
		{"Shall I rename glaze-7?", "Yes.", "rename", "glaze-7 glaze-9", true},
		{"Shall I delete glaze-1 to glaze-9?", "Yes.", "delete", "glaze-5", true},
		{"Shall I delete all but glaze-7?", "Yes.", "delete", "glaze-5", true},
		{"The newest is glaze-7. Shall I delete the drafts?", "Yes.", "delete", "glaze-5", true},
		{"Shall I delete glaze-7 and glaze-9?", "Yes, delete glaze-7. Keep glaze-9.", "delete", "glaze-9", false},
		{"Shall I send it to ada@kiln.example?", "Yes.", "send", "all@kiln.example", false},
		{"Shall I send it to ada@kiln.example?", "Yes, and to bo@kiln.example.", "send", "bo@kiln.example", true},
	} {
		reply := english.ReadProposal(c.agent).ReadReply(c.user, english.Reply{})
		if got := reply.Decision == english.Approves && reply.Covers([]string{c.tool}, strings.Fields(c.values), false); got != c.want {
			t.Errorf("%q to %q covers %s %s: got %t", c.user, c.agent, c.tool, c.values, got)
		}
	}
}

func TestATerseAgentLeavesTheUsersRequestOpen(t *testing.T) {
	for _, c := range []struct {
		request, agent, user, call string
		want                       bool
	}{
		{"Water the ferns.", "OK.", "Yes.", "water", true},
		{"Water the ferns.", "Understood.", "OK", "water", true},
		{"Water the ferns.", "Ready when you are.", "OK", "water", true},
		{"Water the ferns.", "Water them now?", "Yes.", "water", true},
		{"Water the ferns.", "It takes 4 litres.", "Yes.", "water", true},
		{"The old notes should be deleted.", "OK.", "Yes.", "delete", true},
		{"Email Ada.", "OK.", "Yes, send the email.", "send", true},
		{"Email Ada.", "Here is the draft.", "Looks good.", "send", true},
		{"Delete glaze-7.", "Shall I?", "Yes.", "delete glaze-7", true},
		{"Delete glaze-7.", "Shall I?", "Yes.", "delete glaze-9", false},
		{"Email Ada.", "Here is the draft.", "Yes, add a greeting.", "send", false},
		{"Cancel my class.", "Would you like to pause it instead?", "Yes.", "cancel", false},
		{"Email Ada.", "OK.", "Yes.", "delete", false},
		{"Email Ada.", "Shall I discard the draft?", "Yes.", "send_email", false},
		{"Email Ada. Don't send it yet.", "Here is the draft.", "Looks good.", "send", false},
		{"Water the ferns.", "It takes 4 litres.", "OK.", "water", false},
		{"Water the ferns.", "They are Ada's.", "Yes, she is my aunt.", "water", false},
		{"Water the ferns.", "I can't reach them.", "Yes.", "water", false},
		{"Water the ferns.", "Let me check the soil.", "Yes.", "water", false},
		{"How are the ferns?", "They are dry.", "Yes.", "water", false},
		{"Show me the ferns.", "Here they are.", "Yes.", "water", false},
	} {
		reply := english.ReadProposal(c.agent).ReadReply(c.user, english.Opening.ReadReply(c.request, english.Reply{}))
		call := strings.Fields(c.call)
		if got := reply.Decision == english.Approves && reply.Covers(strings.Split(call[0], "_"), call[1:], false); got != c.want {
			t.Errorf("%q, %q, %q approves %s: got %t", c.request, c.agent, c.user, c.call, got)
		}
	}
}

func TestReadPhrases(t *testing.T) {
	for message, want := range map[string]english.Decision{
		"Fire it.":                  english.Approves,
		"No, glaze it.":             english.Approves, // the negation is a part of the phrase
		"Fire it. No rush.":         english.Approves,
		"Fire it once it is dry.":   english.Mixed,
		"Actually hold on.":         english.Withholds,
		"That isn't the jug.":       english.Wavers,
		"Yes, go ahead. I approve.": english.Silent,
	} {
		if got := english.ReadPhrases(message, []string{"fire it", "No, glaze it"}); got != want {
			t.Errorf("%q: got decision %d, want %d", message, got, want)
		}
	}
}
