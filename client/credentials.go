package client

import (
	"context"
	"encoding/json"
	"time"
)

// Credentials are a resource's newest secrets.
type Credentials struct {
	received
	// Serial rises with each rotation.
	Serial   int       `json:"serial"`
	IssuedAt time.Time `json:"issued_at"`
	// Fields depend on the kind: a database has host, port, database, user and password.
	Fields map[string]string `json:"-"`
}

// Credentials reads a resource's secrets. Each read is in the team's activity log.
func (t Team) Credentials(ctx context.Context, name string) (*Credentials, error) {
	reply, err := t.client.do(ctx, get("teams", t.name, "resources", name, "credentials"))
	if err != nil {
		return nil, err
	}
	credentials, err := decode[Credentials](reply.body)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = json.Unmarshal(reply.body, &fields)
	credentials.Fields = map[string]string{}
	for key, value := range fields {
		if text, ok := value.(string); ok && key != "issued_at" {
			credentials.Fields[key] = text
		}
	}
	return credentials, err
}

// CredentialsFile reads an identity's credentials in the format "clouds.yaml" or "openrc".
func (t Team) CredentialsFile(ctx context.Context, name, format string) ([]byte, error) {
	call := get("teams", t.name, "resources", name, "credentials")
	call.query.Set("format", format)
	reply, err := t.client.do(ctx, call)
	return reply.body, err
}
