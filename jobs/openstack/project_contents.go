package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const mostNamed = 20

// content is anything in a project, in the fields that the services have for it.
type content struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Address     string `json:"floating_ip_address"`
	DeviceOwner string `json:"device_owner"`
	ProjectID   string `json:"project_id"`
	TenantID    string `json:"tenant_id"`
	Owner       string `json:"owner"`
	OfVolume    string `json:"os-vol-tenant-attr:tenant_id"`
	OfSnapshot  string `json:"os-extended-snapshot-attributes:project_id"`
	OfBackup    string `json:"os-backup-project-attr:project_id"`
}

// shelf is one list of what a project may hold. In its path, {p} stands for the project's ID.
type shelf struct {
	service         infra.Service
	noun, path, key string
	// own is set where only the project's own user can see it.
	own bool
}

var shelves = []shelf{
	{infra.Compute, "server", "servers/detail?all_tenants=1&project_id={p}", "servers", false},
	{infra.Compute, "server group", "os-server-groups", "server_groups", true},
	{infra.Storage, "volume", "volumes/detail?all_tenants=1&project_id={p}", "volumes", false},
	{infra.Storage, "snapshot", "snapshots/detail?all_tenants=1&project_id={p}", "snapshots", false},
	{infra.Storage, "backup", "backups/detail?all_tenants=1&project_id={p}", "backups", false},
	{infra.Images, "image", "images?owner={p}&visibility=all", "images", false},
	{infra.Balancers, "load balancer", "lbaas/loadbalancers?project_id={p}", "loadbalancers", false},
	{infra.Databases, "database", "instances", "instances", true},
	{infra.DNS, "DNS zone", "zones", "zones", true},
	{infra.Buckets, "container", "?format=json", "", true},
	{infra.Networking, "network", "networks?project_id={p}", "networks", false},
	{infra.Networking, "router", "routers?project_id={p}", "routers", false},
	{infra.Networking, "floating IP", "floatingips?project_id={p}", "floatingips", false},
	{infra.Networking, "port", "ports?project_id={p}", "ports", false},
	{infra.Networking, "security group", "security-groups?project_id={p}", "security_groups", false},
	{infra.Networking, "address group", "address-groups?project_id={p}", "address_groups", false},
	{infra.Networking, "address scope", "address-scopes?project_id={p}", "address_scopes", false},
	{infra.Networking, "subnet pool", "subnetpools?project_id={p}", "subnetpools", false},
	{infra.Networking, "trunk", "trunks?project_id={p}", "trunks", false},
}

// mustBeEmpty lists, as a conflict, all that the project holds in any region, apart from `ours`.
func (r *Region) mustBeEmpty(ctx context.Context, ours map[infra.Ref]infra.Seen) error {
	var found []string
	for _, s := range shelves {
		if s.own && r.standsIn() {
			continue
		}
		if err := r.everywhere(ctx, s.service, func(there *Region) error {
			if s.own {
				there.as = r.as
			}
			held, err := s.read(ctx, there)
			for _, c := range held {
				if c.counts(s, r.ProjectID, ours) {
					found = append(found, c.describe(s, there.Name, r.Name))
				}
			}
			return err
		}); err != nil {
			return err
		}
	}
	if len(found) == 0 {
		return nil
	}
	if len(found) > mostNamed {
		found = append(found[:mostNamed], fmt.Sprintf("and %d more", len(found)-mostNamed))
	}
	return &Error{Class: Conflict, Message: "the project holds what Slipway does not manage, and will not delete: " + strings.Join(found, ", ")}
}

// read forgives a list that the cloud does not have or, if it is the project's own, withholds: its
// user can then have made nothing there.
func (s shelf) read(ctx context.Context, r *Region) (held []content, err error) {
	path := strings.ReplaceAll(s.path, "{p}", url.QueryEscape(r.ProjectID))
	if s.key == "" {
		err = r.call(ctx, s.service, http.MethodGet, path, nil, &held)
	} else {
		held, err = list[content](ctx, r, s.service, path, s.key, nil)
	}
	if e := Classify(err); e != nil && (e.Status == http.StatusNotFound && e.Class != Unknown || s.own && e.Status == http.StatusForbidden) {
		return nil, nil
	}
	return held, err
}

func (c content) counts(s shelf, projectID string, ours map[infra.Ref]infra.Seen) bool {
	for _, seen := range ours {
		if seen.ID == c.ID && c.ID != "" {
			return false
		}
	}
	// A filter may be ignored. Ports that a network or a server has of itself go with it.
	return cmp.Or(c.ProjectID, c.TenantID, c.Owner, c.OfVolume, c.OfSnapshot, c.OfBackup, projectID) == projectID &&
		(s.key != "security_groups" || c.Name != "default") &&
		!slices.ContainsFunc([]string{"network:", "compute:"}, func(owner string) bool { return strings.HasPrefix(c.DeviceOwner, owner) })
}

func (c content) describe(s shelf, region, usual string) string {
	text := strings.TrimSpace("the " + s.noun + " " + infra.Clip(tidy(cmp.Or(c.Name, c.Address))))
	if c.ID != "" {
		text += " (" + tidy(c.ID) + ")"
	}
	if region != usual {
		text += " in " + region
	}
	return text
}
