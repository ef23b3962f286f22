package spec

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/crypto/ssh"
)

var (
	// armoured is wider than encoding/pem, which takes neither RFC 4716's dashes nor a block that has been indented or joined.
	armoured    = regexp.MustCompile(`(?s)-{4,5} ?BEGIN ([A-Z0-9 ]+?) ?-{4,5}(.*?)(-{4,5} ?END [A-Z0-9 ]+-{4,5}|\z)`)
	armourField = regexp.MustCompile(`([\w-]+): *((?:.*\\\n)*.*)`)
	mailQuote   = regexp.MustCompile(`(?m)^[> \t]+`)
)

// withoutArmour writes each block of PEM or RFC 4716 as a line of OpenSSH's. All lines keep their numbers.
func withoutArmour(text string) (string, error) {
	var plain strings.Builder
	var done int
	for _, at := range armoured.FindAllStringSubmatchIndex(text, -1) {
		key, err := armouredKey(text[at[2]:at[3]], mailQuote.ReplaceAllString(text[at[4]:at[5]], ""))
		if err != nil {
			return "", fmt.Errorf("is not an SSH public key: the block on line %d %w", 1+strings.Count(text[:at[0]], "\n"), err)
		}
		plain.WriteString(text[done:at[0]] + key.String() + " " + strings.Repeat("\n", strings.Count(text[at[0]:at[1]], "\n")))
		done = at[1]
	}
	return plain.String() + text[done:], nil
}

func armouredKey(label, body string) (k PublicKey, err error) {
	// A block that has been joined into one line has only the quotes to show where its comment ends.
	if !strings.Contains(strings.TrimSpace(body), "\n") {
		body = strings.Replace(body, `" `, "\"\n", 1)
	}
	for _, field := range armourField.FindAllStringSubmatch(body, -1) {
		if strings.EqualFold(field[1], "Comment") {
			k.Comment = strings.TrimSpace(strings.NewReplacer("\\\n", "", `"`, "").Replace(field[2]))
		}
	}
	blob, _ := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(armourField.ReplaceAllString(body, "")), "")) // a part is no key
	var key any
	switch label {
	case "SSH2 PUBLIC KEY":
		k.key, err = ssh.ParsePublicKey(blob)
	case "PUBLIC KEY":
		key, err = x509.ParsePKIXPublicKey(blob)
	case "RSA PUBLIC KEY":
		key, err = x509.ParsePKCS1PublicKey(blob)
	default:
		return k, errors.New("holds something else, such as a certificate or a PGP key")
	}
	if err != nil {
		return k, errors.New("is cut short or damaged; copy all of it again")
	}
	if k.key == nil {
		if k.key, err = ssh.NewPublicKey(key); err != nil {
			return k, errors.New("holds a type of key that SSH does not use")
		}
	}
	return k, nil
}
