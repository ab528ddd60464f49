// Package clients runs agents on other people's MCP clients, frameworks, HTTP clients and
// A2A servers, each with its defaults, against the mocks and the stand-in. It holds only
// tests. They skip unless .ci/clients runs them, which installs the clients.
package clients
