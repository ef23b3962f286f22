package spec

import (
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"
)

const maxKeyLength = 8 << 10

// ErrPrivateKey is the refusal of a private key. Callers must not store, log or show the text.
var ErrPrivateKey = errors.New("this is a private key, which must stay with you. It was not stored; give the public key, from the file that ends in .pub")

// ParseSSHKey returns a pasted public key as one clean line. Blank text is no key. Its errors
// never quote the text, which may be a secret.
func ParseSSHKey(text string) (string, error) {
	// Mail and terminals wrap long lines; editors add a BOM.
	words := strings.Fields(strings.TrimPrefix(text, "\ufeff"))
	switch {
	case len(words) == 0:
		return "", nil
	case strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "PuTTY-User-Key-File"):
		return "", ErrPrivateKey
	case len(text) > maxKeyLength:
		return "", errors.New("is too long to be one SSH public key")
	}
	for end := 2; end <= len(words); end++ {
		key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(words[0] + " " + strings.Join(words[1:end], "")))
		if err != nil || key.Type() != words[0] {
			continue
		}
		comment := strings.Join(words[end:], " ")
		if strings.Contains(comment, " AAAA") {
			return "", errors.New("holds more than one key; give one, and add others through user_data")
		}
		if CheckText(comment, 255) != nil {
			comment = ""
		}
		return strings.TrimSpace(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) + " " + comment), nil
	}
	return "", errors.New(`is not an SSH public key: it should start with "ssh-ed25519 AAAA" or "ssh-rsa AAAA", as in ~/.ssh/id_ed25519.pub`)
}
