package cloudconfig

const hidden = "[hidden]"

// Secret is text that only Reveal gives away. It holds a pointer because fmt prints unexported
// fields without asking their String method.
type Secret struct{ text *string }

// NewSecret hides text.
func NewSecret(text string) Secret { return Secret{&text} }

// Reveal returns the text.
func (s Secret) Reveal() string {
	if s.text == nil {
		return ""
	}
	return *s.text
}

// String returns a placeholder.
func (Secret) String() string { return hidden }

// MarshalText returns a placeholder, for JSON and for log handlers.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }
