package windtunnel

// serverNames returns the name of each tool's server, which a platform may use as its prefix.
func serverNames(tools []Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Server
	}
	return names
}
