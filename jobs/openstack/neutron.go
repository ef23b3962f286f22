package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// collection is a sort of Neutron object, by its singular noun. They all behave alike: each is
// ready once its call returns, and carries its marker as its description.
type collection string

// neutronObject has the fields that Slipway reads, of any collection.
type neutronObject struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	ProjectID   string   `json:"project_id"`
	Description string   `json:"description"`
	FloatingIP  string   `json:"floating_ip_address"`
	DeviceID    string   `json:"device_id"`
	DeviceOwner string   `json:"device_owner"`
	NetworkID   string   `json:"network_id"`
	PortID      string   `json:"port_id"`
	Groups      []string `json:"security_groups"`
	DNS         []string `json:"dns_nameservers"`
	CIDR        string   `json:"cidr"`
	Subnets     []string `json:"subnets"`
	Shared      bool     `json:"shared"`
	External    bool     `json:"router:external"`
	Physnet     string   `json:"provider:physical_network"`
	VLAN        int      `json:"provider:segmentation_id"`
	FixedIPs    []struct {
		SubnetID string `json:"subnet_id"`
		Address  string `json:"ip_address"`
	} `json:"fixed_ips"`
	Gateway struct {
		NetworkID string `json:"network_id"`
	} `json:"external_gateway_info"`
	Source   string      `json:"floating_network_id"`
	Filtered *bool       `json:"port_security_enabled"`
	Rules    []groupRule `json:"security_group_rules"`
}

func (n neutronObject) seen() infra.Seen {
	facts := infra.Facts{Address: n.FloatingIP, Gateway: n.Gateway.NetworkID}
	for _, ip := range n.FixedIPs {
		// Of several addresses, people want the IPv4 one.
		if facts.Address == "" || strings.Contains(facts.Address, ":") {
			facts.Address = ip.Address
		}
		if strings.Contains(ip.Address, ":") && (facts.IPv6 == "" || ip.Address < facts.IPv6) {
			facts.IPv6 = ip.Address
		}
	}
	return infra.Seen{ID: n.ID, Phase: infra.Ready, Facts: facts}
}

// seenAs adds a physical network's VLAN, which Neutron shows only to an admin.
func (n neutronObject) seenAs(o Object) infra.Seen {
	seen := n.seen()
	if seen.Facts.Segment = o.Facts.Segment; isPhysical(o) && n.VLAN != 0 {
		seen.Facts.Segment = infra.Segment{Physnet: n.Physnet, VLAN: n.VLAN}
	}
	return seen
}

func (c collection) path() string { return strings.ReplaceAll(string(c), "_", "-") + "s" }

func (c collection) list(ctx context.Context, r *Region, query url.Values) ([]neutronObject, error) {
	return list[neutronObject](ctx, r, infra.Networking, c.path(), string(c)+"s", query)
}

func (c collection) find(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	query := url.Values{"description": {o.Marker}}
	if !r.standsIn() { // the project may be gone, and to name it would make it a default group
		query.Set("project_id", r.ProjectID)
	}
	listed, err := c.list(ctx, r, query)
	var found []infra.Seen
	for _, n := range listed {
		if n.Description == o.Marker && n.ProjectID == r.ProjectID { // a filter may be ignored
			found = append(found, n.seenAs(o))
		}
	}
	return found, err
}

// all returns the project's objects of the collection, by ID.
func (c collection) all(ctx context.Context, b *reading) (map[string]neutronObject, error) {
	if b.neutron == nil {
		b.neutron = map[collection]map[string]neutronObject{}
	}
	index := b.neutron[c]
	err := listOnce(b, &index, func(n neutronObject) string { return n.ID }, func() ([]neutronObject, error) {
		return c.list(ctx, b.Region, url.Values{"project_id": {b.ProjectID}})
	})
	b.neutron[c] = index
	return index, err
}

func (c collection) get(ctx context.Context, r *Region, id string) (neutronObject, error) {
	return exchange[neutronObject](ctx, r, infra.Networking, http.MethodGet, c.path()+"/"+id, string(c), nil)
}

func (c collection) lookUp(ctx context.Context, b *reading, id string) (neutronObject, error) {
	index, err := c.all(ctx, b)
	if n, listed := index[id]; listed || err != nil {
		return n, err
	}
	return c.get(ctx, b.Region, id)
}

// reader makes a driver's read. differs is nil for a type that nobody can change.
func (c collection) reader(differs func(neutronObject, Object) bool) func(context.Context, *reading, Object) (infra.Seen, error) {
	return func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		n, err := c.lookUp(ctx, b, o.ID)
		seen := n.seenAs(o)
		seen.Differs = differs != nil && differs(n, o)
		return seen, err
	}
}

func (c collection) marked(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	index, err := c.all(ctx, b)
	for _, n := range index {
		if infra.IsMarker(n.Description) && n.ProjectID == b.ProjectID {
			marked = append(marked, infra.Marked{ID: n.ID, Name: cmp.Or(n.Name, n.FloatingIP), Marker: n.Description})
		}
	}
	return marked, err
}

func (c collection) create(ctx context.Context, r *Region, o Object, body fields) (infra.Seen, error) {
	n, err := exchange[neutronObject](ctx, r, infra.Networking, http.MethodPost, c.path(), string(c), body.set("description", o.Marker))
	return n.seenAs(o), err
}

func (c collection) update(ctx context.Context, r *Region, o Object, body fields) (infra.Seen, error) {
	n, err := exchange[neutronObject](ctx, r, infra.Networking, http.MethodPut, c.path()+"/"+o.ID, string(c), body)
	return n.seen(), err
}

func (c collection) delete(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	return gone, r.call(ctx, infra.Networking, http.MethodDelete, c.path()+"/"+o.ID, nil, nil)
}
