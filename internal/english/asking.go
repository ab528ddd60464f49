package english

var (
	// anyRequest is a question, a request, or a remark that something was left out.
	anyRequest = lazy(`\?`, whole(`please|let me know|tell me|give me|send me|specify|clarify|confirm|provide|pick|choose|select|reply with|without knowing|say which`,
		`you (?:haven't|didn't|did not|have not) (?:say|said|specif\w+|mention\w*|give|given|tell|told)`,
		`(?:i|we)(?:'ll| will|'d| would)? (?:just |first |still )?need`))
	// emptyRequest is a request in form only.
	emptyRequest = lazy(`(?:let me know|tell me)[^.?!]*\bif (?:you|there|any\w*|not|that(?:'s| is) (?:wrong|not))\b[^.?!]*`,
		`[^.?!,]*`+whole(`(?:any|some)(?:thing|one) else|(?:other|further|more) (?:questions|help)|(?:can|may) i (?:help|assist)`)+`[^.?!]*\??`,
		whole(`(?:please )?have a \w+ \w+|please (?:note|be aware|tell (?:the|her|him|them))`), `, (?:ok|okay|all right|alright)\?`)
)

// Asking returns an answer without its pleasantries if it still has a question
// or a request, and else "". A list is joined to the sentence before it.
func Asking(answer string) string {
	rest := emptyRequest().ReplaceAllString(JoinLists(tidy(answer)), "")
	return when(anyRequest().MatchString(rest), rest)
}
