package secret

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A certainty says how sure it is that a value is a credential, which decides
// where it is masked.
type certainty int

const (
	doubtful certainty = iota + 1 // it may be a field's name, as PARTITION_KEY's is, so it stays as the name of a member
	likely                        // it is masked in every payload
	certain                       // it is masked in names too
)

// credentials has the certainty of each value.
type credentials map[string]certainty

// minLength keeps short values, such as "true", from masking ordinary text.
const minLength = 8

// addEnv adds the credentials among "NAME=value" entries: a whole value if its name
// tells, and under any name the parts that look like one, such as a URL's password.
func (found credentials) addEnv(entries []string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		name, value = strings.ToUpper(name), strings.TrimSpace(value)
		if isSecretVariable(name) && (endsInCredential(name) || !isFile(value)) {
			found.addNamed(name, value)
		}
		for s := range inText(value) {
			if part := value[s.start:s.end]; canEcho(part) {
				decoded, _ := url.PathUnescape(part) // it is empty if it cannot be decoded
				found.addNamed("PASSWORD", part)
				found.addNamed("PASSWORD", decoded)
			}
		}
	}
}

var (
	fieldName = regexp.MustCompile(`^(?:[a-z]{1,12}(?:[_.][a-z]{1,12}|[A-Z][a-z]{1,12})*|[A-Z]{1,12}(?:_[A-Z]{1,12})*)$`)
	longWord  = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	// No schema survives the loss of these, whichever variable holds one.
	schemaWords = []string{"properties", "additionalProperties", "required", "description"}
)

// addNamed adds the value of a variable, whose name is in capitals, unless masking
// it would hide ordinary text.
func (found credentials) addNamed(name, value string) {
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
	shortest := minLength
	if isPasswordVariable(name) {
		if value == "postgres" || strings.Contains(name, strings.ToUpper(value)) {
			return // such a password protects nothing, and is a word that tests are full of
		}
		if mixed {
			shortest = minEcho
		}
	}
	if len(value) < shortest {
		return
	}
	// A name such as PARTITION_KEY says little, where API_KEY says enough.
	vague := strings.HasSuffix(name, "KEY") && classify(name) == plain
	_, isVendors := shaped(value, 0)
	c := likely
	switch {
	case isVendors, strings.HasPrefix(value, "sk-"), mixed && (endsIn(name, "apikey") || !vague && longWord.MatchString(value)):
		c = certain
	case vague && fieldName.MatchString(value), slices.Contains(schemaWords, value):
		c = doubtful
	}
	found[value] = max(found[value], c)
}

// isFile reports whether value is the path of a file or a folder, as that of
// GOOGLE_APPLICATION_CREDENTIALS is.
func isFile(value string) bool {
	if !strings.ContainsAny(value, `/\`) || strings.HasPrefix(value, `\\`) || strings.HasPrefix(value, "//") { // Windows would ask the network
		return false
	}
	_, err := os.Stat(value)
	return err == nil
}

var plainSetting = regexp.MustCompile(`^(?:[A-Za-z][a-z]{0,11}|[A-Z]{1,12}|[\d.:]{1,7}|.{0,5})$`)

// MaskGiven is [Mask] for what a process says about itself, such as its standard
// error. No verdict rests on that, so it also masks each value among the process's
// "NAME=value" entries, whatever its name, unless that is short, a word or a path.
func MaskGiven(text string, entries []string) string {
	given := credentials{}
	for _, entry := range entries {
		if _, value, _ := strings.Cut(entry, "="); !plainSetting.MatchString(value) && !isFile(value) {
			given[value] = likely
		}
	}
	return Set{spellings: given.spellings()}.Mask(Mask(text))
}
