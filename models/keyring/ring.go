// Package keyring keeps keys in a folder, a file each, and seals text with them.
//
// A key's file is named for its fingerprint and never changes, so any copies of a folder can be
// merged. Which key has which role is not in the folder: the database says.
package keyring

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// Sealed text is Prefix, a key's ID, a colon, and the nonce, ciphertext and tag in base64.
const (
	Prefix   = "sealed:"
	IDLength = 16
	keySize  = 32
)

// ErrForged is the error for sealed text that was altered, or sealed for another place.
var ErrForged = errors.New("it was altered, or copied from another row")

// Ring is the keys of one folder.
type Ring struct {
	dir string
	// A key stays here once read: a query that began before it was dropped may still meet it.
	known sync.Map // ID → *Key
}

// New returns the ring in a folder, which need not exist. It reads nothing yet.
func New(dir string) *Ring { return &Ring{dir: dir} }

// Dir is the ring's folder.
func (r *Ring) Dir() string { return r.dir }

// Key returns a key, from the folder if this is the first time that it is needed.
func (r *Ring) Key(id string) (*Key, error) {
	if key, ok := r.known.Load(id); ok {
		return key.(*Key), nil
	}
	return r.Read(id)
}

// Open returns what was sealed for this place.
func (r *Ring) Open(sealed, place string) ([]byte, error) {
	id, encoded, _ := strings.Cut(strings.TrimPrefix(sealed, Prefix), ":")
	box, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil || !IsSealed(sealed) || !isID(id) {
		return nil, ErrForged
	}
	key, err := r.Key(id)
	if err != nil {
		return nil, err
	}
	plain, err := key.aead.Open(box[:0], nil, box, []byte(place))
	if err != nil {
		return nil, ErrForged
	}
	return plain, nil
}

// IsSealed reports whether text has the form of what Seal returns.
func IsSealed(text string) bool { return strings.HasPrefix(text, Prefix) }

// Key is one AES-256-GCM key. It prints as its ID.
type Key struct {
	// ID is a fingerprint, and no secret.
	ID       string
	material []byte
	aead     cipher.AEAD
}

func newKey(material []byte) (*Key, error) {
	if len(material) != keySize {
		return nil, fmt.Errorf("a key has %d bytes", keySize)
	}
	block, err := aes.NewCipher(material)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	sum := sha256.Sum256(append([]byte("slipway key ID\x00"), material...))
	return &Key{hex.EncodeToString(sum[:IDLength/2]), material, aead}, err
}

// Seal returns text that opens only for the same place.
func (k *Key) Seal(plain []byte, place string) string {
	return Prefix + k.ID + ":" + base64.RawStdEncoding.EncodeToString(k.aead.Seal(nil, nil, plain, []byte(place)))
}

// Format implements fmt.Formatter.
func (k *Key) Format(out fmt.State, _ rune) { _, _ = out.Write([]byte(k.ID)) }

func isID(text string) bool {
	return len(text) == IDLength && strings.Trim(text, "0123456789abcdef") == ""
}
