package infra

import (
	"crypto/rand"
	"log/slog"
)

const hidden = "[secret]"

// Secret is a password or a key that Slipway chose for an object. It prints as a placeholder.
type Secret string

// NewSecret returns 130 random bits, with one of each class of character that a cloud's rules for
// passwords may ask for. No shell and no YAML reader needs it quoted.
func NewSecret() Secret { return Secret("s0_" + rand.Text()) }

// Reveal returns the secret itself.
func (s Secret) Reveal() string { return string(s) }

// String implements fmt.Stringer.
func (Secret) String() string { return hidden }

// GoString implements fmt.GoStringer.
func (Secret) GoString() string { return hidden }

// LogValue implements slog.LogValuer.
func (Secret) LogValue() slog.Value { return slog.StringValue(hidden) }

// MarshalText implements encoding.TextMarshaler.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }
