package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

type getCommand struct {
	Names  []string `arg:"" optional:"" name:"name" complete:"resource" help:"The resources; all of the team's unless named."`
	Kind   string   `complete:"kind" help:"Only those of this kind."`
	State  []string `placeholder:"STATE" help:"Only those in one of these states, such as degraded,failed."`
	Label  []string `short:"l" sep:"none" placeholder:"KEY[=VALUE]" help:"Only those with this label; repeatable."`
	Parent string   `placeholder:"NAME" complete:"resource" help:"Only the children of this pool or environment."`
	Search string   `placeholder:"WORDS" help:"Only those with these words in their name, description, labels, addresses, other outputs or cloud IDs."`
	formatting
	connection
}

// Validate is called by the parser.
func (c *getCommand) Validate() error {
	if len(c.Names) > 0 && (c.Kind+c.Parent+c.Search != "" || len(c.State)+len(c.Label) > 0) {
		return errors.New("give either names or filters")
	}
	return nil
}

func (c *getCommand) Run(ctx context.Context, s *session) error {
	resources, err := c.read(ctx, s)
	switch {
	case err != nil:
		return err
	case c.asText():
		s.list("There are no such resources.", []string{"NAME", "KIND", "STATE", "AGE", "DETAIL"}, each(resources, resourceRow))
		return nil
	case len(c.Names) == 1:
		return s.out.data(c.Output, resources[0].JSON())
	}
	// Children go under a key that a request passes over, so that the file also serves where they do not exist.
	file := struct {
		Resources []json.RawMessage `json:"resources"`
		Children  []json.RawMessage `json:"x-children,omitempty"`
	}{Resources: []json.RawMessage{}}
	for _, resource := range resources {
		if resource.Parent == "" {
			file.Resources = append(file.Resources, resource.JSON())
		} else {
			file.Children = append(file.Children, resource.JSON())
		}
	}
	return s.out.data(c.Output, file)
}

func (c *getCommand) read(ctx context.Context, s *session) (resources []*client.Resource, err error) {
	team, err := s.team(ctx)
	if err != nil {
		return nil, err
	}
	if len(c.Names) == 0 {
		return client.Collect(team.Resources(ctx, client.ResourceFilter{
			Kind: spec.Kind(c.Kind), States: c.State, Labels: c.Label, Parent: c.Parent, Search: c.Search,
		}))
	}
	for i, name := range c.Names {
		if slices.Contains(c.Names[:i], name) {
			continue
		}
		resource, err := team.Resource(ctx, name)
		if meant := listMeant(name); client.IsGone(err) && meant != "" {
			err = fmt.Errorf("%w\nFor a list of those: slipway %s", err, meant)
		}
		if err != nil {
			return nil, err
		}
		resources = append(resources, resource)
	}
	return resources, nil
}

// listMeant is the command for someone who writes `get servers`, as other tools have it.
func listMeant(word string) string {
	switch noun := strings.TrimSuffix(word, "s"); {
	case noun == "request":
		return "requests"
	case noun == "blueprint":
		return "catalog"
	case word == "address" || word == "addresses":
		return "get --kind address"
	case spec.New(spec.Kind(noun)) != nil:
		return "get --kind " + noun
	}
	return ""
}

func resourceRow(r *client.Resource) []string {
	state := r.State
	if power, _ := r.Outputs["power"].(string); state == "ready" && spec.Halted(power) {
		state = power
	}
	return []string{r.Name, string(r.Kind), state, span(time.Since(r.CreatedAt)), gist(r)}
}

// gist is the one thing to know about a resource: its trouble, or else where it is reached.
func gist(r *client.Resource) string {
	switch {
	case r.Error != nil:
		return r.Error.Message
	case r.Waiting != nil:
		return r.Waiting.Detail
	case len(r.Drift) > 0:
		return r.Drift[0]
	case r.Lease != nil && (r.Lease.State == "ending" || r.Lease.State == "expired"):
		return describeLease(r)
	case r.Upgrade != "":
		return "can be upgraded"
	}
	for _, key := range []string{"public_url", "internal_url", "url", "public_ip", "private_ip", "host"} {
		if address, _ := r.Outputs[key].(string); address != "" {
			return address
		}
	}
	return ""
}
