package openstack

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	maxMessage = 600
	// shortestSecret keeps ordinary words readable, where blanking them would give the secret away.
	shortestSecret = 6
)

var (
	// markup spares Python's "<class 'nova.exception.X'>", which is often the only clue in a 500.
	markup      = regexp.MustCompile(`(?is)<(?:script|style)\b.*?</(?:script|style)>|<![^>]*>|</?[a-z][a-z0-9]*(?:\s+[a-z-]+=[^>]*)?\s*/?>`)
	secretField = regexp.MustCompile(`"(?:user_data|adminPass|password|secret)":"((?:[^"\\]|\\.)+)"`)
)

// tidy makes foreign text one bounded, printable line without HTML.
func tidy(text string) string {
	words := strings.FieldsFunc(markup.ReplaceAllString(text, " "), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxMessage {
		return string(line[:maxMessage]) + "…"
	}
	return string(line)
}

// secretsIn finds the secrets in a JSON body. Services quote the input that they refuse.
func secretsIn(body []byte) []string {
	var secrets []string
	for _, match := range secretField.FindAllSubmatch(body, -1) {
		secrets = append(secrets, string(match[1]))
	}
	return secrets
}

func redact(text string, secrets []string) string {
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
