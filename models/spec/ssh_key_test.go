package spec_test

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"

	"github.com/slipway-portal/slipway/models/spec"
)

const (
	edBody = "AAAAC3NzaC1lZDI1NTE5AAAAIKAcCyTSo46g4LHCE5X8IF2A1yDTYloUDwDcLiVCNdOP"
	edKey  = "ssh-ed25519 " + edBody
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wrap(text string, width int) string {
	var lines []string
	for line := range slices.Chunk([]byte(text), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}

func block(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, bom).NewEncoder().String(text))
}

func TestPublicKeysAreReadAsPeopleHoldThem(t *testing.T) {
	public := &must(rsa.GenerateKey(rand.Reader, 1024)).PublicKey //nolint:gosec // quick to make, and guards nothing
	rsaKey := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(public)))))
	putty := func(headers string) string {
		return "---- BEGIN SSH2 PUBLIC KEY ----\n" + headers + wrap(strings.Fields(rsaKey)[1], 64) + "\n---- END SSH2 PUBLIC KEY ----\n"
	}
	pkix := block("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(public)))
	for name, c := range map[string]struct{ text, want string }{
		"blank":                  {" \r\n", ""},
		"a comment with spaces":  {edKey + "\tAda's  private key\n", edKey + " Ada's private key"},
		"options":                {`from="10.0.0.1",command="echo ssh-rsa AAAA" ` + edKey + " ada", edKey + " ada"},
		"authorized_keys":        {"# work\n" + edKey + " a\n\n#" + edKey + " old\nno-pty " + rsaKey + " b\n", edKey + " a\n" + rsaKey + " b"},
		"joined lines":           {edKey + " a " + rsaKey + " b", edKey + " a\n" + rsaKey + " b"},
		"wrapped by a terminal":  {wrap(rsaKey+" a@b", 80) + "\n" + wrap(edKey+" c@d", 80), rsaKey + " a@b\n" + edKey + " c@d"},
		"wrapped, with options":  {wrap("no-pty "+rsaKey+" a@b", 50), rsaKey + " a@b"},
		"wrapped by a mail":      {"My key:\n\n> ssh-rsa\n> " + strings.Fields(rsaKey)[1] + "\n> a@b\n\nThanks", rsaKey + " a@b"},
		"folded by YAML":         {strings.ReplaceAll(wrap(rsaKey, 70), "\n", " ") + " a", rsaKey + " a"},
		"without its type":       {edBody, edKey},
		"BOM and CRLF":           {"\ufeff" + edKey + " a\r\n", edKey + " a"},
		"UTF-16":                 {utf16(unicode.LittleEndian, unicode.UseBOM, edKey+" zoë\r\n"), edKey + " zoë"},
		"UTF-16 with no BOM":     {utf16(unicode.BigEndian, unicode.IgnoreBOM, edKey+" a\r\n"), edKey + " a"},
		"PuTTY":                  {strings.ReplaceAll(putty("Comment: \"rsa-key-2026\"\n"), "\n", "\r\n"), rsaKey + " rsa-key-2026"},
		"PuTTY, edited":          {putty("Comment: \"a\" zoë\n"), rsaKey + " a zoë"},
		"PuTTY on one line":      {strings.ReplaceAll(putty("Comment: \"a b\"\n"), "\n", " "), rsaKey + " a b"},
		"RFC 4716's long header": {putty("Subject: ada\nComment: made by \\\nada: 2026\nx-command: /bin/true\n"), rsaKey + " made by ada: 2026"},
		"PEM":                    {pkix, rsaKey},
		"PEM of PKCS #1":         {block("RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(public)), rsaKey},
		"PEM among others":       {pkix + edKey + " a", rsaKey + "\n" + edKey + " a"},
	} {
		keys, err := spec.ParseSSHKeys(c.text)
		var lines []string
		for _, key := range keys {
			lines = append(lines, key.String())
		}
		if got := strings.Join(lines, "\n"); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestWhatIsNoPublicKeyIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"hello":                                 "should start with",
		"SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZI": "should start with",
		edKey[:60]:                              "on line 1 is cut short",
		edKey + "\n\n" + edKey[:60] + " b":      "on line 3 that is cut short",
		edKey[:60] + "\n" + edKey:               "on line 1 is cut short",
		"cert-authority " + edKey:               "certificate authority on line 1",
		"\n" + block("CERTIFICATE", []byte{1}):  "line 2 holds something else",
		"---- BEGIN SSH2 PUBLIC KEY ----\nAAAA": "cut short",
		strings.Repeat("A", 300_000):            "too long",
	} {
		if keys, err := spec.ParseSSHKeys(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70q: got %v, %v; want %q", text, keys, err, want)
		}
	}
}

func TestPrivateKeysAreKnownHoweverTheyCome(t *testing.T) {
	_, ed, _ := ed25519.GenerateKey(rand.Reader)
	ec, small := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), must(rsa.GenerateKey(rand.Reader, 1024)) //nolint:gosec // as above
	files := []string{
		"PuTTY-User-Key-File-3: ssh-ed25519\nPublic-Lines: 1\n" + edBody + "\nPrivate-Lines: 1\nAAAAIA==\nPrivate-MAC: 00\n",
		string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(ed, "")))),
		block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(small)), block("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(ec))),
	}
	for _, key := range []any{ed, ec, small} {
		files = append(files, block("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key))))
	}
	for _, file := range files {
		lines := strings.Split(strings.TrimSpace(file), "\n")
		for how, text := range map[string]string{
			"whole": file, "after a public one": edKey + " ada\n" + file, "wrapped": wrap(strings.Join(lines, " "), 7),
			"in UTF-16": utf16(unicode.LittleEndian, unicode.UseBOM, file), "without headings": edKey + " " + strings.Join(lines[1:len(lines)-1], "\n"),
		} {
			if _, err := spec.ParseSSHKeys(text); !errors.Is(err, spec.ErrPrivateKey) {
				t.Errorf("%s, %s: got %v", lines[0], how, err)
			}
		}
	}
}
