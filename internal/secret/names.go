package secret

import (
	"slices"
	"strings"
)

// There are two readings of a name. In the settings of this process, any name that
// ends in _KEY is taken at its word. In data, such a name is as likely to be an
// order_key, so [classify] wants a more telling one, and looks at the value too.

// variableName returns the name of a header or a flag as a variable would have it.
func variableName(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }

func lastWord(name string) string { return name[strings.LastIndexByte(name, '_')+1:] }

// isSecretVariable reports whether a variable, whose name is in capitals, holds a credential.
func isSecretVariable(name string) bool {
	return endsInCredential(name) || slices.Contains([]string{"CREDENTIAL", "CREDENTIALS", "CREDS", "PAT"}, lastWord(name)) ||
		name == "SECRET_KEY_BASE" || classify(name) == key || isPasswordVariable(name)
}

// endsInCredential reports whether a variable is taken at its word even if it holds a path.
func endsInCredential(name string) bool {
	return slices.Contains([]string{"KEY", "TOKEN", "SECRET"}, lastWord(name))
}

// isPasswordVariable leaves out the shell's PWD and OLDPWD, and names such as CACHE_BYPASS.
func isPasswordVariable(name string) bool {
	return classify(name) == password || name != "PWD" && slices.Contains([]string{"PASS", "PWD", "PW", "SSHPASS", "PGPASS"}, lastWord(name))
}

// isSecretHeader reports whether a header or a query's parameter holds a credential.
func isSecretHeader(name string) bool {
	name = variableName(name)
	return strings.HasSuffix(name, "AUTHORIZATION") || name == "COOKIE" || isSecretVariable(name) && !strings.Contains(name, "IDEMPOTENCY")
}

// A class says how strongly a name suggests that its value is a credential.
type class int

const (
	plain    class = iota
	token          // the value is a credential if it looks random
	key            // the value is a credential unless it is short or prose
	password       // the value is a credential whatever it looks like
)

var endings = []struct {
	text  string
	class class
}{
	{"password", password}, {"passwd", password}, {"passphrase", password},
	{"secret", key}, {"apikey", key}, {"secretkey", key}, {"accesskey", key}, {"privatekey", key}, {"accountkey", key},
	{"accesstoken", key}, {"refreshtoken", key}, {"authtoken", key}, {"apitoken", key}, {"sessiontoken", key},
	// Cursors and the like say where a call goes on, and a replay needs them.
	{"pagetoken", plain}, {"nexttoken", plain}, {"continuationtoken", plain}, {"paginationtoken", plain},
	{"synctoken", plain}, {"cursortoken", plain}, {"idempotencytoken", plain},
	{"token", token}, {"authorization", token}, {"cookie", token},
}

func classify(name string) class {
	if !hinted(name) {
		return plain
	}
	for _, e := range endings {
		if endsIn(name, e.text) {
			return e.class
		}
	}
	return plain
}

// endsIn reports whether name ends in the lower-case letters of ending,
// whatever its case and separators.
func endsIn(name, ending string) bool {
	j := len(ending) - 1
	for i := len(name) - 1; i >= 0 && j >= 0; i-- {
		switch c := name[i]; {
		case c|0x20 == ending[j]:
			j--
		case c != '_' && c != '-':
			return false
		}
	}
	return j < 0
}

func (c class) kind() string {
	return [...]string{token: "a token", key: "a key", password: "a password"}[c]
}

// holds reports whether value, under a name of this class, is a credential.
func (c class) holds(value string) bool {
	if c == plain || isPlaceholder(value) {
		return false
	}
	if c == password {
		return len(value) >= 4
	}
	for _, scheme := range []string{"Bearer ", "Basic ", "Token "} {
		if rest, ok := strings.CutPrefix(value, scheme); ok {
			return len(rest) >= 8 && !isPlaceholder(rest)
		}
	}
	value, _, _ = strings.Cut(value, "; ") // the first of several cookies
	if strings.Contains(value, " ") {
		return false
	}
	if c == key {
		return len(value) >= 8
	}
	return len(value) >= 16 && opaque(value)
}

// isPlaceholder reports whether value only holds a credential's place, as
// "[redacted]", "${KEY}" and "****" do.
func isPlaceholder(value string) bool {
	if strings.Trim(value, "*xX.•") == "" || strings.HasPrefix(value, "${") {
		return true
	}
	switch value[:1] + value[len(value)-1:] {
	case "[]", "<>", "{}":
		return true
	}
	return value[0] == '$' && strings.Trim(value[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

// opaque reports whether s is unlike a word: it has a digit, or a capital after
// a small letter.
func opaque(s string) bool {
	for i := range len(s) {
		if c := s[i]; '0' <= c && c <= '9' || i > 0 && 'A' <= c && c <= 'Z' && 'a' <= s[i-1] && s[i-1] <= 'z' {
			return true
		}
	}
	return false
}
