package client

import (
	"context"
	"net/url"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// UsageQuery asks about use over time. Its zero value is the last 30 days, day by day.
type UsageQuery struct {
	// From and To are each a date in Zone, or a time in RFC 3339. The day To is included.
	From, To string
	// Zone is such as Europe/Berlin; UTC unless set.
	Zone string
	// By is time, team, resource or interval. Step, for time, is hour, day or month.
	By, Step string
	// Resource keeps one resource and its children.
	Resource string
}

// Usage is a report of use.
type Usage struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Currency is empty unless the portal has prices.
	Currency string `json:"currency,omitempty"`
	Total    Use    `json:"total"`
	Items    []Use  `json:"items"`
}

// Use is one row of a report.
type Use struct {
	Start    time.Time `json:"start,omitzero"`
	End      time.Time `json:"end,omitzero"`
	Team     string    `json:"team,omitempty"`
	Resource string    `json:"resource,omitempty"`
	Kind     spec.Kind `json:"kind,omitempty"`
	Parent   string    `json:"parent,omitempty"`
	Owner    string    `json:"owner,omitempty"`
	// Hours has unit-hours, keyed as a team's limits: 2 vCPUs for 3 hours are 6.
	Hours map[string]float64 `json:"hours"`
	Cost  *float64           `json:"cost"`
}

// Usage reads a whole report of the team's use.
func (t Team) Usage(ctx context.Context, q UsageQuery) (*Usage, error) {
	return t.client.usage(ctx, q.call("teams", t.name, "usage"))
}

// UsageCSV is [Team.Usage] as a CSV file.
func (t Team) UsageCSV(ctx context.Context, q UsageQuery) ([]byte, error) {
	return t.client.usageCSV(ctx, q.call("teams", t.name, "usage"))
}

// Usage reads, for admins, a whole report of the use of all teams.
func (c *Client) Usage(ctx context.Context, q UsageQuery) (*Usage, error) {
	return c.usage(ctx, q.call("admin", "usage"))
}

// UsageCSV is [Client.Usage] as a CSV file.
func (c *Client) UsageCSV(ctx context.Context, q UsageQuery) ([]byte, error) {
	return c.usageCSV(ctx, q.call("admin", "usage"))
}

func (q UsageQuery) call(path ...string) call {
	call := get(path...)
	call.query = url.Values{"from": {q.From}, "to": {q.To}, "tz": {q.Zone}, "by": {q.By}, "step": {q.Step}, "resource": {q.Resource}}
	return call
}

func (c *Client) usage(ctx context.Context, call call) (*Usage, error) {
	var items []Use
	for {
		call.query.Set("limit", "500")
		page, _, err := fetch[struct {
			Usage
			Next string `json:"next"`
		}](ctx, c, call)
		if err != nil {
			return nil, err
		}
		if items = append(items, page.Items...); page.Next == "" {
			page.Items = append([]Use{}, items...)
			return &page.Usage, nil
		}
		call.query.Set("cursor", page.Next)
		call.query.Set("to", page.To.Format(time.RFC3339Nano)) // so that now does not move between pages
	}
}

func (c *Client) usageCSV(ctx context.Context, call call) ([]byte, error) {
	call.query.Set("format", "csv")
	reply, err := c.do(ctx, call)
	return reply.body, err
}
