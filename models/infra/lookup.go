package infra

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// ErrUnlisted is wrapped by the errors of lookups that found nothing, which a refresh may mend.
var ErrUnlisted = errors.New("the cloud has no")

// Flavor finds a flavor by ID or name.
func (inv *Inventory) Flavor(nameOrID string) (Flavor, error) {
	return find("size (flavor)", nameOrID, inv.Flavors, func(f Flavor) (string, string) { return f.ID, f.Name })
}

// Image finds an image by ID or name.
func (inv *Inventory) Image(nameOrID string) (Image, error) {
	return find("image", nameOrID, inv.Images, func(i Image) (string, string) { return i.ID, i.Name })
}

// Network finds a network that servers can join, by ID or name.
func (inv *Inventory) Network(nameOrID string) (ExistingNetwork, error) {
	return find("shared network", nameOrID, inv.JoinableNetworks(), ExistingNetwork.names)
}

// ExternalNetwork finds a source of public addresses by ID or name. An empty name is the cloud's
// default one, or its only one.
func (inv *Inventory) ExternalNetwork(nameOrID string) (ExistingNetwork, error) {
	external := inv.ExternalNetworks()
	if nameOrID != "" {
		return find("external network", nameOrID, external, ExistingNetwork.names)
	}
	var names []string
	for _, network := range external {
		if network.Default || len(external) == 1 {
			return network, nil
		}
		names = append(names, network.Name)
	}
	if len(names) == 0 {
		return ExistingNetwork{}, fmt.Errorf("%w external network", ErrUnlisted)
	}
	return ExistingNetwork{}, fmt.Errorf("the cloud has several external networks and no default: choose one of %s", listed(names))
}

// ExternalNetworks lists the networks that a router can have its gateway on.
func (inv *Inventory) ExternalNetworks() []ExistingNetwork {
	return inv.networksWhere(func(n ExistingNetwork) bool { return n.External && inv.Routers })
}

// JoinableNetworks lists the networks that the project may put ports on.
func (inv *Inventory) JoinableNetworks() []ExistingNetwork {
	return inv.networksWhere(func(n ExistingNetwork) bool { return n.Shared || n.Own })
}

func (inv *Inventory) networksWhere(keep func(ExistingNetwork) bool) []ExistingNetwork {
	var kept []ExistingNetwork
	for _, network := range inv.Networks {
		if keep(network) {
			kept = append(kept, network)
		}
	}
	return kept
}

func (n ExistingNetwork) names() (id, name string) { return n.ID, n.Name }

// OneOf checks that the name, of a zone or the like, is among those that the cloud offers.
func OneOf(noun, name string, offered []string) error {
	_, err := find(noun, name, offered, func(s string) (string, string) { return s, s })
	return err
}

func find[T any](noun, wanted string, all []T, identify func(T) (id, name string)) (T, error) {
	var match, none T
	var names, matchIDs []string
	for _, item := range all {
		id, name := identify(item)
		if id == wanted {
			return item, nil
		}
		if name == wanted {
			match, matchIDs = item, append(matchIDs, id)
		}
		names = append(names, name)
	}
	switch len(matchIDs) {
	case 0:
		return none, fmt.Errorf("%w %s %q%s", ErrUnlisted, noun, Clip(wanted), Suggest(wanted, names))
	case 1:
		return match, nil
	default:
		return none, fmt.Errorf("more than one %s is named %q: give its ID, one of %s", noun, wanted, listed(matchIDs))
	}
}

// Suggest continues a sentence about a wrong name: with the nearest right one or, if none is
// near, with the choices. It is empty when there are none.
func Suggest(wrong string, choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	wrong = strings.ToLower(Clip(wrong))
	nearest, least := "", min(1+max(2, len(wrong)/2), max(2, len(wrong))) // two edits make anything of two letters
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(wrong, strings.ToLower(choice))
		if len(wrong) > 2 && strings.Contains(strings.ToLower(choice), wrong) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = choice, distance
		}
	}
	if nearest == "" {
		return "; the choices are " + listed(choices)
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// Clip shortens a value that a message quotes.
func Clip(value string) string {
	const most = 80
	if len(value) <= most {
		return value
	}
	return strings.ToValidUTF8(value[:most], "") + "…"
}

func listed(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
