package spec

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
)

// maxKeyLetters is well above the base64 of the longest RSA key.
const maxKeyLetters = 8 << 10

var (
	// keyStart is a key's type, or else its base64, which opens with the length of the type's name.
	keyStart   = regexp.MustCompile(`(?:^|[\s"'])(?:(?:sk-)?(?:ssh-(?:rsa|dss|ed25519)|ecdsa-sha2-)\S*(?:\s+AA|\s*$)|AAAA[A-Za-z0-9+/]{12})`)
	keyLetters = regexp.MustCompile(`(?:^|[\s"'])(AA[A-Za-z0-9+/=]*)`)
)

// readKeyLines reads lines in OpenSSH's format. As sshd does, it passes over those without a key, but one
// that has only a part of a key is a fault.
func readKeyLines(lines []string) (keys []PublicKey, err error) {
	for i, line := range lines {
		lines[i] = strings.TrimSpace(strings.TrimLeft(line, "> \t")) // as a reply to a mail has them
	}
	for at := 0; at < len(lines); at++ {
		if strings.HasPrefix(lines[at], "#") || !keyStart.MatchString(lines[at]) {
			continue
		}
		number := at + 1
		key, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(lines[at]))
		if err != nil {
			var taken int
			key, comment, taken = unwrapKey(lines[at:])
			at += taken
		}
		switch {
		case key == nil && len(keys) == 0:
			return nil, fmt.Errorf("is not an SSH public key: the one on line %d is cut short or damaged; copy all of it again", number)
		case key == nil:
			return nil, fmt.Errorf("has a key on line %d that is cut short or damaged; copy all of it again", number)
		case slices.Contains(options, "cert-authority"):
			return nil, fmt.Errorf("has a certificate authority on line %d, which is nobody's own key; leave that line out", number)
		}
		// Lines that were joined would make a comment of the next key.
		if next := keyStart.FindStringIndex(comment); next != nil && strings.Contains(comment, "AAAA") {
			comment, lines[at] = comment[:next[0]], strings.TrimSpace(comment[next[0]:])
			at--
		} else if comment == "" && at+1 < len(lines) && isWrappedComment(lines[at+1]) {
			comment = lines[at+1]
		}
		keys = append(keys, PublicKey{key, comment, len(options) > 0})
	}
	return keys, nil
}

// unwrapKey joins words, as a mail or a terminal has broken them, until they are a key. It returns the
// rest of the last line that it needed, and how many it took beside the first.
func unwrapKey(lines []string) (key ssh.PublicKey, comment string, taken int) {
	var letters string
	for taken, line := range lines {
		if letters == "" {
			start := keyLetters.FindStringSubmatchIndex(line)
			if start == nil && taken == 0 {
				continue
			} else if start == nil {
				break
			}
			line = line[start[2]:]
		}
		words := strings.Fields(line)
		for i, word := range words {
			if letters += strings.TrimRight(word, `"'\`); len(letters) > maxKeyLetters {
				return nil, "", 0
			}
			if key := decodeKey(letters); key != nil {
				return key, strings.TrimRight(strings.Join(words[i+1:], " "), `"'`), taken
			}
		}
	}
	return nil, "", 0
}

// decodeKey returns nil unless the base64 is a whole key.
func decodeKey(letters string) ssh.PublicKey {
	blob, err := base64.StdEncoding.DecodeString(letters)
	if err != nil {
		return nil
	}
	key, _ := ssh.ParsePublicKey(blob)
	return key
}

// isWrappedComment takes only user@host, so that no other text after a key is stored with it.
func isWrappedComment(line string) bool {
	return strings.Contains(line, "@") && !strings.ContainsAny(line, " \t#") && !keyStart.MatchString(line)
}
