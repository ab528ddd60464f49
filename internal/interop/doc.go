// Package interop checks our wire formats and tool servers against other
// people's clients: the official OpenAI and Anthropic SDKs, and mcp-go. It holds
// only tests, and is a module of its own so that no user depends on them.
package interop
