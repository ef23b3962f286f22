package openstack

import (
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
	ID          string `json:"id"`
	Name        string `json:"name"`
	ProjectID   string `json:"project_id"`
	Description string `json:"description"`
	FloatingIP  string `json:"floating_ip_address"`
	DeviceID    string `json:"device_id"`
	FixedIPs    []struct {
		SubnetID string `json:"subnet_id"`
		Address  string `json:"ip_address"`
	} `json:"fixed_ips"`
	Gateway struct {
		NetworkID string `json:"network_id"`
	} `json:"external_gateway_info"`
}

func (n neutronObject) seen() infra.Seen {
	facts := infra.Facts{Address: n.FloatingIP, Gateway: n.Gateway.NetworkID}
	for _, ip := range n.FixedIPs {
		// Of several addresses, people want the IPv4 one.
		if facts.Address == "" || strings.Contains(facts.Address, ":") {
			facts.Address = ip.Address
		}
	}
	return infra.Seen{ID: n.ID, Phase: infra.Ready, Facts: facts}
}

func (c collection) path() string { return strings.ReplaceAll(string(c), "_", "-") + "s" }

func (c collection) list(ctx context.Context, r *Region, query url.Values) ([]neutronObject, error) {
	return list[neutronObject](ctx, r, infra.Networking, c.path(), string(c)+"s", query)
}

func (c collection) find(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	listed, err := c.list(ctx, r, url.Values{"description": {o.Marker}, "project_id": {r.ProjectID}})
	var found []infra.Seen
	for _, n := range listed {
		if n.Description == o.Marker && n.ProjectID == r.ProjectID { // a filter may be ignored
			found = append(found, n.seen())
		}
	}
	return found, err
}

func (c collection) create(ctx context.Context, r *Region, o Object, body fields) (infra.Seen, error) {
	n, err := exchange[neutronObject](ctx, r, infra.Networking, http.MethodPost, c.path(), string(c), body.set("description", o.Marker))
	return n.seen(), err
}

func (c collection) update(ctx context.Context, r *Region, o Object, body fields) (infra.Seen, error) {
	n, err := exchange[neutronObject](ctx, r, infra.Networking, http.MethodPut, c.path()+"/"+o.ID, string(c), body)
	return n.seen(), err
}

func (c collection) delete(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	return gone, r.call(ctx, infra.Networking, http.MethodDelete, c.path()+"/"+o.ID, nil, nil)
}
