package client

import (
	"context"
	"iter"
)

// Team is the calls that are about one team's things.
type Team struct {
	client *Client
	name   string
}

// Team returns the team of that name. It makes no call.
func (c *Client) Team(name string) Team { return Team{c, name} }

// Name returns the team's name.
func (t Team) Name() string { return t.name }

// Membership is a team that the token can see.
type Membership struct {
	received
	Team string `json:"name"`
	// Role is viewer, member or owner.
	Role string `json:"role"`
}

// Teams lists the teams that the token can see: its own or, for an admin's token, all.
func (c *Client) Teams(ctx context.Context) iter.Seq2[*Membership, error] {
	return list[Membership](ctx, c, get("teams"))
}
