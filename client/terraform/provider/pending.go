package provider

import (
	"slices"
	"sync"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// intent is a create or an update that has been planned, and not yet made.
type intent struct {
	client.Definition
	// vague is set if the portal cannot be asked about it yet.
	vague bool
	// losses are what it would destroy, in the portal's words.
	losses []string
}

// pending lets a dry run include the changes that will come before it. Terraform plans one resource
// at a time, but each after those that it refers to.
type pending struct {
	byName sync.Map
	// remade has, by resource, the keys of the objects that another's change makes or deletes.
	remade sync.Map
}

func (p *pending) add(i intent) { p.byName.Store(i.Name, i) }

func (p *pending) remove(name string) { p.byName.Delete(name) }

// takeAlong notes what a change does to a resource that is built on it.
func (p *pending) takeAlong(planned client.PlannedResource) {
	p.remade.Store(planned.Name, slices.Concat(p.remadeOf(planned.Name), madeOrDeleted(planned)))
}

func (p *pending) remadeOf(name string) []string {
	found, _ := p.remade.Load(name)
	keys, _ := found.([]string)
	return keys
}

// before returns the intents that a resource names, and those that they name in their turn.
func (p *pending) before(definition client.Definition) (intents []intent) {
	seen := map[string]bool{definition.Name: true}
	for links := linksOf(definition); len(links) > 0; links = links[1:] {
		if found, ok := p.byName.Load(links[0].Name); ok && !seen[links[0].Name] {
			seen[links[0].Name] = true
			intents = append(intents, found.(intent))
			links = append(links, linksOf(found.(intent).Definition)...)
		}
	}
	return intents
}

// linksOf has each link's field as a fault's location would: "spec.network", "identity".
func linksOf(definition client.Definition) (links []spec.Link) {
	if s, err := definition.TypedSpec(); err == nil {
		links = slices.Clone(s.Links())
		if origin := spec.OriginOf(s); origin.Name != "" {
			links = append(links, origin)
		}
	}
	for i := range links {
		links[i].Field = "spec." + links[i].Field
	}
	if definition.Identity != "" {
		links = append(links, spec.Link{Field: "identity", Name: definition.Identity})
	}
	return links
}
