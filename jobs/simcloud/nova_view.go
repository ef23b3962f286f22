package simcloud

import (
	"cmp"
	"strings"
)

func serverSummary(c *call, v *server) object {
	return object{"id": v.ID, "name": v.Name, "links": novaLinks(c, "/servers/"+v.ID)}
}

// listedServerView lacks the fault of a server that found no host: Nova keeps such a server in
// cell0, where a list doesn't look for faults.
func (s *state) listedServerView(c *call, v *server) object {
	view := s.serverView(c, v)
	if v.Fault == noValidHost {
		delete(view, "fault")
	}
	return view
}

func (s *state) serverView(c *call, v *server) object {
	view := object{
		"id": v.ID, "name": v.Name, "status": v.Status, "tenant_id": v.Project, "user_id": v.User,
		"links": novaLinks(c, "/servers/"+v.ID), "metadata": dict(v.Metadata), "key_name": nullable(v.KeyName),
		"image": "", "flavor": flavorOfServer(c, v.Flavor), "hostId": "", "config_drive": "",
		"accessIPv4": "", "accessIPv6": "", "OS-DCF:diskConfig": "MANUAL", "OS-EXT-AZ:availability_zone": v.Zone,
		"created": stamp(v.Created, secondsZ), "updated": stamp(v.Updated, secondsZ),
		"OS-SRV-USG:launched_at": stamp(v.Launched, micros), "OS-SRV-USG:terminated_at": stamp(v.Terminated, micros),
		"OS-EXT-STS:vm_state": v.vmState(), "OS-EXT-STS:task_state": nullable(v.Task), "OS-EXT-STS:power_state": 0,
		"os-extended-volumes:volumes_attached": mapped(s.volumes.where("server", v.ID), func(vol *volume) object {
			return object{"id": vol.ID, "delete_on_termination": vol.Attachment.DeleteWithServer}
		}),
	}
	s.addNetworking(view, v)
	if v.Image != "" {
		view["image"] = object{"id": v.Image, "links": []object{link("bookmark", c.base+"/images/"+v.Image)}}
	}
	if v.Placed {
		view["hostId"] = hexID(seedID(v.Project + v.Zone))
	}
	switch v.Status {
	case serverBuild:
		view["progress"] = 0
	case serverActive, serverResized:
		view["progress"], view["OS-EXT-STS:power_state"] = 0, 1
	case serverStopped, serverRescued:
		view["OS-EXT-STS:power_state"] = 4
	case serverShelved:
		view["OS-EXT-STS:power_state"], view["OS-EXT-AZ:availability_zone"], view["hostId"] = 4, "", ""
	}
	if v.Fault != "" {
		view["fault"] = object{"code": 500, "message": v.Fault, "created": stamp(v.Updated, secondsZ)}
	}
	if c.minor >= 9 {
		view["locked"] = false
	}
	if c.minor >= 19 {
		view["description"] = nullable(v.Description)
	}
	if c.minor >= 26 {
		view["tags"] = list(v.Tags)
	}
	return view
}

func (v *server) vmState() string {
	status := v.Status
	if v.Task != "" && v.Task == transitions[v.Change.Action].task {
		status = v.Change.Was
	}
	names := map[string]string{serverBuild: "building", serverStopped: "stopped", serverRescued: "rescued", serverResized: "resized"}
	return cmp.Or(names[status], strings.ToLower(status))
}

// flavorOfServer gives the figures and no ID from microversion 2.47 on.
func flavorOfServer(c *call, f flavor) object {
	if c.minor < 47 {
		return object{"id": f.ID, "links": []object{link("bookmark", c.base+"/flavors/"+f.ID)}}
	}
	return object{
		"original_name": f.Name, "vcpus": f.VCPUs, "ram": f.RAM, "disk": f.Disk,
		"ephemeral": 0, "swap": 0, "extra_specs": object{},
	}
}

// addNetworking adds what follows from a server's ports: its addresses and its groups.
func (s *state) addNetworking(view object, v *server) {
	addresses := map[string][]object{}
	var groups []object
	for _, p := range s.ports.where("device_id", v.ID) {
		for _, id := range p.Groups {
			g, _ := s.groups.get(id)
			groups = append(groups, object{"name": g.Name})
		}
		if v.Status == serverBuild {
			continue // Nova hides the addresses until then
		}
		n, _ := s.networks.get(p.Network)
		add := func(kind string, ip fixedIP) {
			addresses[n.Name] = append(addresses[n.Name], object{
				"version": ipVersion(ip.Address), "addr": ip.Address, "OS-EXT-IPS:type": kind, "OS-EXT-IPS-MAC:mac_addr": p.mac(),
			})
		}
		for _, ip := range p.IPs {
			add("fixed", ip)
		}
		for _, f := range s.floatingIPs.where("port_id", p.ID) {
			add("floating", fixedIP{Address: f.Address})
		}
	}
	view["addresses"] = addresses
	if groups != nil {
		view["security_groups"] = groups
	}
}
