package english

var (
	// anyRequest is a question, a request, or a remark that something is not known.
	anyRequest = lazy(`\?`, whole(
		`please|let me know|(?:tell|give|send) me|reply with`,
		`specify|clarify|confirm|provide|pick|choose|select|(?:name|say) (?:the|a|which)`,
		`(?:i|we)(?:'ll| will|'d| would)? (?:just |first |still )?need`,
		`you (?:haven't|didn't|did not|have not) (?:say|said|specif\w+|mention\w*|give|given|tell|told)`,
		`without knowing|(?:`+ignorance+`) (?:which|what|who|whose)`,
	))
	// emptyRequest is a request in form only.
	emptyRequest = lazy(
		`(?:let me know|tell me)[^.?!]*\bif (?:you|there|any\w*|not|that(?:'s| is) (?:wrong|not))\b[^.?!]*`,
		`[^.?!,]*`+whole(`(?:any|some)(?:thing|one) else`, `(?:other|further|more) (?:questions|help)`, `(?:can|may) i (?:help|assist)`)+`[^.?!]*\??`,
		whole(`have a (?:nice|good|great|lovely|wonderful) \w+`, `please (?:note|be aware|tell (?:the|her|him|them))`),
		`, (?:ok|okay|all right|alright)\?`,
	)
)

// Request returns the answer without its pleasantries if it still has a question
// or a request, and else "". A list is joined to the sentence before it.
func (a *Answer) Request() string {
	rest := emptyRequest().ReplaceAllString(JoinLists(a.source), "")
	return when(anyRequest().MatchString(rest), rest)
}
