package secret

import "regexp"

// These match NAME=value and --name value, with the value in any of the shell's quotes.
var (
	shellAssignment = regexp.MustCompile(`(?:^|[\s;&(])([A-Z_][A-Z\d_]*)=` + shellValue)
	shellFlag       = regexp.MustCompile(`\s--([\w-]+)(=| +)` + shellValue)
)

const shellValue = `(?:'([^']*)'|"([^"$]*)"|([^\s;&|()<>'"$-][^\s;&|()<>'"]*))`

// RegisterCommand registers the credentials that a line for the shell spells out.
func RegisterCommand(line string) {
	var entries []string
	for _, m := range shellAssignment.FindAllStringSubmatch(line, -1) {
		entries = append(entries, m[1]+"="+m[2]+m[3]+m[4])
	}
	for _, m := range shellFlag.FindAllStringSubmatch(line, -1) {
		// A plain word after a space may be no value at all, as in --no-password agent.py.
		if value := m[3] + m[4] + m[5]; m[2] == "=" || opaque(value) {
			entries = append(entries, variableName(m[1])+"="+value)
		}
	}
	RegisterEnv(entries)
}
