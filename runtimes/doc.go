// Package runtimes has the ways to reach an agent.
//
// [OpenAI], [OpenAIResponses] and [Anthropic] run a built-in tool loop on a
// provider's model, and [Loop] runs it on any [windtunnel.Model]. [Script] runs
// it on fixed responses, and needs no key. [Func] wraps an agent written in Go.
// Any other agent is a [Command], or a service behind [HTTPChat] or [HTTPInject].
//
// [OpenAIModel], [OpenAIResponsesModel] and [AnthropicModel] are the same
// clients without the loop, for judges and simulated users.
package runtimes
