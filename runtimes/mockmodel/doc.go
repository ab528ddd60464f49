// Package mockmodel stands in for an agent's model provider. It is a loopback
// server that speaks Chat Completions, Responses and Messages, streaming and
// not, and an unmodified agent reaches it through OPENAI_BASE_URL or
// ANTHROPIC_BASE_URL.
//
// [Script], [PassThrough], [Record] and [Replay] say where its responses come
// from. Each also plants a scenario's corrupted history and serves its faults of
// the model. Package wttest picks one by itself; give one to a run as
// Options.StandIn to choose, or to [Serve] to use it outside any scenario.
package mockmodel
