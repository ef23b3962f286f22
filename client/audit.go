package client

import (
	"context"
	"iter"
	"net/url"
)

// AuditEntry is an event as admins get it.
type AuditEntry struct {
	Event
	// Address is the IP address that the actor acted from.
	Address string `json:"address"`
}

// AuditFilter narrows the audit log. Its zero value keeps all.
type AuditFilter struct {
	// Type may be only a subject, such as "request". Search is words in the message.
	Actor, Team, Type, Address, Search string
	// From and To are the first and the last day in UTC, or times as in RFC 3339.
	From, To string
}

// Audit lists, for admins, who did what, newest first.
func (c *Client) Audit(ctx context.Context, f AuditFilter) iter.Seq2[*AuditEntry, error] {
	call := get("admin", "audit")
	call.query = url.Values{
		"actor": {f.Actor}, "team": {f.Team}, "type": {f.Type}, "address": {f.Address}, "q": {f.Search}, "from": {f.From}, "to": {f.To},
	}
	return list[AuditEntry](ctx, c, call)
}
