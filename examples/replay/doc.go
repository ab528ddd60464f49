// Package replay runs the billing scenario on a recording of a real model, with
// no key and no network. The tool loop, the mocks and the scoring are live.
//
// The recording is of SmolLM3-3B, by Hugging Face, served as docs/models.md
// describes. To record it again:
//
//	WT_MODEL_MODE=record OPENAI_BASE_URL=http://127.0.0.1:11434/v1 go test ./examples/replay
package replay
