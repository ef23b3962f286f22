package openstack

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

var serverDriver = driver{
	service: infra.Compute,
	watcher: infra.Compute,
	find:    findServer,
	create:  createServer,
	update:  updateServer,
	delete:  deleteServer,
	read:    readServer,
	marked:  markedServers,
	adopt:   adoptServer,
}

type novaServer struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	ProjectID  string   `json:"tenant_id"`
	Status     string   `json:"status"`
	Task       string   `json:"OS-EXT-STS:task_state"`
	Zone       string   `json:"OS-EXT-AZ:availability_zone"`
	PowerState int      `json:"OS-EXT-STS:power_state"`
	Updated    string   `json:"updated"`
	Tags       []string `json:"tags"`
	Fault      struct {
		Message string `json:"message"`
	} `json:"fault"`
	Metadata map[string]string `json:"metadata"`

	UserID  string `json:"user_id"`
	KeyName string `json:"key_name"`
	Image   any    `json:"image"`
	Flavor  struct {
		Name   string `json:"original_name"`
		DiskGB int    `json:"disk"`
	} `json:"flavor"`
	Volumes []struct {
		ID        string `json:"id"`
		GoesAlong bool   `json:"delete_on_termination"`
	} `json:"os-extended-volumes:volumes_attached"`
}

func (s novaServer) seen() infra.Seen {
	seen := infra.Seen{ID: s.ID, Phase: infra.Ready, Facts: infra.Facts{Status: s.Status, Zone: s.Zone, Image: s.imageID(), SizeGB: s.Flavor.DiskGB}}
	seen.Revision = s.Updated + " " + s.Status
	// Nova deletes a port that it made, and does not tell which it made. Slipway's servers are given theirs.
	seen.Facts.TakesPort = !slices.ContainsFunc(s.Tags, infra.IsMarker)
	for _, volume := range s.Volumes {
		seen.Facts.TakesDisk = seen.Facts.TakesDisk || volume.GoesAlong
	}
	switch {
	case s.Status == "DELETED":
		seen.Phase = infra.Gone
	case s.Status == "BUILD" || s.Status == "UNKNOWN" || s.Status == "" || strings.HasSuffix(s.Task, "deleting"):
		seen.Phase = infra.Busy
	case s.Status == "ERROR" || s.Status == "SOFT_DELETED":
		seen.Phase, seen.Fault = infra.Broken, cmp.Or(tidy(s.Fault.Message), "its status is "+s.Status)
		seen.NoCapacity = strings.Contains(s.Fault.Message, "No valid host") || strings.Contains(s.Fault.Message, "Anti-affinity")
	}
	return seen
}

func getServer(ctx context.Context, r *Region, id string) (novaServer, error) {
	return exchange[novaServer](ctx, r, infra.Compute, http.MethodGet, "servers/"+id, "server", nil)
}

func (b *reading) listServers(ctx context.Context) error {
	return listOnce(b, &b.servers, func(s novaServer) string { return s.ID }, func() ([]novaServer, error) {
		query := url.Values{}
		if !b.since.IsZero() {
			query.Set("changes-since", b.since.Add(-clockSlack).UTC().Format(time.RFC3339))
		}
		return list[novaServer](ctx, b.Region, infra.Compute, "servers/detail", "servers", b.inProject(query))
	})
}

func readServer(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	err := b.listServers(ctx)
	server, listed := b.servers[o.ID]
	// Lists leave out the fault of a server that never reached a host.
	if err == nil && (!listed || server.Status == "ERROR") {
		server, err = getServer(ctx, b.Region, o.ID)
	}
	if seen := server.progress(o); err != nil || seen.Phase != infra.Ready || !o.Contested {
		return seen, err
	}
	return checkAfterTwins(ctx, b.Region, o, server.progress(o))
}

// checkAfterTwins looks beyond the status of a server that may have had a twin. The two were given
// one port, and when either fails or is deleted Nova unbinds it, whichever of them has it.
func checkAfterTwins(ctx context.Context, r *Region, o Object, seen infra.Seen) (infra.Seen, error) {
	found, err := findServer(ctx, r, o)
	if err != nil || len(found) > 1 {
		seen.Phase = infra.Busy
		return seen, listFailed(err)
	}
	port, err := ports.get(ctx, r, o.Peers[paramsOf[infra.Server](o).Port].ID)
	if is(err, NotFound) {
		return seen, nil // that is the port's loss, and not the server's
	}
	if port.DeviceID != o.ID {
		seen.Phase, seen.Fault = infra.Broken, "it lost its port to a twin, from a create that landed late"
	}
	return seen, err
}

func markedServers(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	err = b.listServers(ctx)
	for _, server := range b.servers {
		if i := slices.IndexFunc(server.Tags, infra.IsMarker); i >= 0 && server.ProjectID == b.ProjectID {
			marked = append(marked, infra.Marked{ID: server.ID, Name: server.Name, Marker: server.Tags[i], Facts: server.seen().Facts})
		}
	}
	return marked, err
}

func findServer(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	listed, err := list[novaServer](ctx, r, infra.Compute, "servers/detail", "servers", r.inProject(url.Values{"tags": {o.Marker}}))
	var found []infra.Seen
	for _, server := range slices.Backward(listed) { // oldest first
		if !slices.Contains(server.Tags, o.Marker) || server.ProjectID != r.ProjectID || server.Status == "DELETED" {
			continue
		}
		if server.Status == "ERROR" {
			if server, err = getServer(ctx, r, server.ID); err != nil { // for its fault
				return nil, err
			}
		}
		seen := server.progress(Object{Facts: infra.Facts{Step: firstStep(o)}})
		if o.Contested && seen.Phase == infra.Ready {
			seen.Phase = infra.Busy // until a read has checked its port
		}
		found = append(found, seen)
	}
	return found, err
}

func createServer(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Server](o)
	flavor, err := lookUp(o, infra.Compute, (*infra.Inventory).Flavor, p.Flavor)
	if err != nil {
		return infra.Seen{}, err
	}
	body := fields{
		"name": o.Name, "flavorRef": flavor.ID, "tags": []string{o.Marker}, "networks": bootPorts(o),
	}.set("availability_zone", zoneFor(o, o.Inventory.Zones)).
		set("key_name", o.Peers[p.Keypair].ID).
		set("user_data", base64.StdEncoding.EncodeToString([]byte(p.UserData)))
	if p.ConfigHash != "" {
		body["metadata"] = fields{"config_hash": p.ConfigHash}
	}
	if p.BootVolume != "" {
		body["block_device_mapping_v2"] = []fields{{
			"boot_index": 0, "uuid": o.Peers[p.BootVolume].ID, "source_type": "volume", "destination_type": "volume",
			"delete_on_termination": false, // it has a row of its own, and outlives a failed try
		}}
	} else if body["imageRef"], err = imageFor(o, p.Image); err != nil {
		return infra.Seen{}, err
	}
	call := fields{"server": body}
	if p.Group != "" {
		call["os:scheduler_hints"] = fields{"group": o.Peers[p.Group].ID}
	}
	var reply struct{ Server novaServer }
	err = r.call(ctx, infra.Compute, http.MethodPost, "servers", call, &reply)
	if is(err, Refused) && p.BootVolume != "" {
		err = blameBusyVolume(ctx, r, o.Peers[p.BootVolume].ID, err)
	}
	return infra.Seen{ID: reply.Server.ID, Phase: infra.Busy, Facts: infra.Facts{Flavor: p.Flavor, Step: firstStep(o)}}, err
}

func deleteServer(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if o.Facts.Status == "SOFT_DELETED" {
		// It would hold its port and volumes until the cloud reclaims it.
		return o.busy(), act(ctx, r, o.ID, "forceDelete", nil)
	}
	return o.busy(), r.call(ctx, infra.Compute, http.MethodDelete, "servers/"+o.ID, nil, nil)
}
