// Package testkit is for this module's tests. It stands on the far side of each
// seam: a raw MCP client, a model provider on loopback with canned responses, a
// scenario to run against it, and runs folders that are filled without an agent.
package testkit
