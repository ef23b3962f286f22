package simcloud

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"strings"
)

// A digest is a salted hash of a password or a secret. It is a fast one, since tests sign in thousands
// of times, and what it guards is simulated.
type digest string

func digestOf(secret string) digest { return salted(rand.Text(), secret) }

func salted(salt, secret string) digest {
	return digest(fmt.Sprintf("%s$%x", salt, sha256.Sum256([]byte(salt+secret))))
}

func (d digest) matches(secret string) bool {
	salt, _, _ := strings.Cut(string(d), "$")
	return subtle.ConstantTimeCompare([]byte(d), []byte(salted(salt, secret))) == 1
}

// digest hashes a secret in the call's body, unless that was done when the call was postponed.
func (c *call) digest(secret string) digest {
	if _, late := c.Context().Value(checkedToken{}).(*token); late && strings.Contains(secret, "$") {
		return digest(secret)
	}
	return digestOf(secret)
}

// hashSecrets makes the body of a call to Keystone or Trove fit to be saved.
func hashSecrets(body []byte) []byte {
	var items []json.RawMessage
	if json.Unmarshal(body, &items) == nil && items != nil {
		hashed, _ := json.Marshal(mapped(items, func(item json.RawMessage) json.RawMessage { return hashSecrets(item) })) // as below
		return hashed
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil {
		return body
	}
	for name, value := range fields {
		var secret string
		if (name == "password" || name == "secret") && json.Unmarshal(value, &secret) == nil && secret != "" {
			fields[name] = fmt.Appendf(nil, "%q", digestOf(secret))
		} else {
			fields[name] = hashSecrets(value)
		}
	}
	hashed, _ := json.Marshal(fields) // it was just read as JSON
	return hashed
}
