package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a text of public keys.
const (
	MaxKeyFileBytes = 256 << 10
	maxKeyComment   = 255
)

// ErrPrivateKey is the refusal of a private key. Callers must not store, log or show the text.
var ErrPrivateKey = errors.New("this is a private key, which must stay with you. It was not stored; give the public key, from the file that ends in .pub")

var errNoKey = errors.New(`is not an SSH public key: it should start with "ssh-ed25519 AAAA" or "ssh-rsa AAAA", as in ~/.ssh/id_ed25519.pub`)

// privateMarks are looked for with all space taken out. They are the headings of each format, and how
// its body starts, for one that was copied without them.
var privateMarks = regexp.MustCompile(strings.Join([]string{
	`PRIVATEKEY`, `PuTTY-User-Key-File`, `Private-(Lines|MAC):`,
	`b3BlbnNzaC1rZXktdjE`,                 // OpenSSH
	`MII\w{2,3}IBAAK[BC]`,                 // PKCS #1
	`IBADANBgkqhkiG9w0B`,                  // PKCS #8: RSA
	`MC4CAQAwBQYDK2Vw`,                    // PKCS #8: Ed25519
	`AgEAMB[AM]GByqGSM49`,                 // PKCS #8: ECDSA
	`MHcCAQEEI|MIGkAgEBBD|MIHcAgEBBE[IE]`, // SEC 1
}, "|"))

var keyLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x00", "")

// PublicKey is an SSH public key.
type PublicKey struct {
	key     ssh.PublicKey
	Comment string
	// Restricted is set if it had options, such as from= or command=. They are not kept.
	Restricted bool
}

// Type is its algorithm, such as "ssh-ed25519".
func (k PublicKey) Type() string { return k.key.Type() }

// Fingerprint is what `ssh-keygen -l` shows.
func (k PublicKey) Fingerprint() string { return ssh.FingerprintSHA256(k.key) }

// String is its line in OpenSSH's format.
func (k PublicKey) String() string {
	return strings.TrimSpace(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(k.key))) + " " + k.Comment)
}

// HoldsPrivateKey reports whether there is a private key anywhere in a text or a file.
func HoldsPrivateKey(text string) bool {
	return privateMarks.MatchString(strings.Join(strings.Fields(keyText(text)), ""))
}

// keyText takes out NUL, which is all that UTF-16 without a byte order mark adds to a key.
func keyText(file string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), file) // it replaces what it cannot decode
	return keyLineEnds.Replace(text)
}

// ParseSSHKeys reads the public keys of a pasted text or a file: in OpenSSH's format, that of RFC 4716 or
// PEM. Blank text has none. Its errors never quote the text, which may be a secret.
func ParseSSHKeys(file string) (keys []PublicKey, err error) {
	if len(file) > MaxKeyFileBytes {
		return nil, errors.New("is too long to be a file of SSH public keys")
	}
	if HoldsPrivateKey(file) {
		return nil, ErrPrivateKey
	}
	text := keyText(file)
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if text, err = withoutArmour(text); err != nil {
		return nil, err
	}
	if keys, err = readKeyLines(strings.Split(text, "\n")); err != nil {
		return nil, err
	}
	switch {
	case len(keys) == 0:
		return nil, errNoKey
	case slices.ContainsFunc(keys, func(k PublicKey) bool { return strings.Contains(k.Type(), "-cert-") }):
		return nil, errors.New("holds an SSH certificate; give the key itself, from the .pub file without -cert in its name")
	}
	for i := range keys {
		if keys[i].Comment = strings.Join(strings.Fields(keys[i].Comment), " "); CheckText(keys[i].Comment, maxKeyComment) != nil {
			keys[i].Comment = ""
		}
	}
	return keys, nil
}

// ParseSSHKey is ParseSSHKeys for at most one key, which it returns as one clean line.
func ParseSSHKey(text string) (string, error) {
	keys, err := ParseSSHKeys(text)
	switch {
	case len(keys) == 0:
		return "", err
	case len(keys) > 1:
		return "", fmt.Errorf("holds more than one key (%d), and a server takes one; add others through its user data", len(keys))
	}
	return keys[0].String(), nil
}
