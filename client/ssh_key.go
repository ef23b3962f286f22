package client

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// SSHKey is a public key that a person has saved.
type SSHKey struct {
	received
	ID          string `json:"id"`
	Name        string `json:"name"`
	Type        string `json:"type"`
	Fingerprint string `json:"fingerprint"`
	// PublicKey is a line in OpenSSH's format, for a server's spec.
	PublicKey string    `json:"public_key"`
	CreatedAt time.Time `json:"created_at"`
	UsedAt    time.Time `json:"used_at"`
}

// SSHKeys lists a person's keys, the last used first. With no user they are the caller's own.
func (c *Client) SSHKeys(ctx context.Context, user string) iter.Seq2[*SSHKey, error] {
	call := get("ssh-keys")
	call.query.Set("user", user)
	return list[SSHKey](ctx, c, call)
}

// SaveSSHKeys saves the public keys of a text for a person. Unless a name is given, each has its comment as one.
func (c *Client) SaveSSHKeys(ctx context.Context, user, name, publicKeys string) ([]*SSHKey, error) {
	call, err := jsonCall(http.MethodPost, Options{}, map[string]string{"name": name, "public_key": publicKeys}, "ssh-keys")
	if err != nil {
		return nil, err
	}
	if user != "" {
		call.query.Set("user", user)
	}
	answer, _, err := fetch[struct{ Items []json.RawMessage }](ctx, c, call)
	if err != nil {
		return nil, err
	}
	keys := make([]*SSHKey, len(answer.Items))
	for i, text := range answer.Items {
		if keys[i], err = decode[SSHKey](text); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// DeleteSSHKey deletes a saved key. Servers that have it keep it.
func (c *Client) DeleteSSHKey(ctx context.Context, id string) error {
	return c.delete(ctx, "ssh-keys", id)
}
