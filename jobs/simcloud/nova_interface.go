package simcloud

import (
	"cmp"
	"slices"
)

const stepUnplugPort = "port.unplug"

// attachInterface takes only a port that exists, and is done when it answers.
func (s *state) attachInterface(c *call) (any, error) {
	in, err := decode[struct {
		Port string `json:"port_id"`
	}](c, "interfaceAttachment")
	v, missing := s.server(c)
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	if err := v.checkPluggable("attach_interface"); err != nil {
		return nil, err
	}
	p, err := s.portAPI().find(c, in.Port)
	switch {
	case err != nil:
		return nil, notFound("Port id %s could not be found.", in.Port)
	case p.Device != "":
		return nil, conflict("Port %s is still in use.", p.ID)
	}
	s.logAction(c, v, "attach_interface")
	s.bind(p, v)
	return object{"interfaceAttachment": object{
		"port_id": p.ID, "net_id": p.Network, "mac_addr": p.mac(), "port_state": "ACTIVE", "fixed_ips": mapped(p.IPs, fixedIP.view),
	}}, nil
}

// detachInterface answers before it is done.
func (s *state) detachInterface(c *call) (any, error) {
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	if err := v.checkPluggable("detach_interface"); err != nil {
		return nil, err
	}
	s.logAction(c, v, "detach_interface")
	// Only the host finds that a port is not the server's, and tells nobody.
	if p, ok := s.ports.get(c.PathValue("port")); ok && p.Device == v.ID {
		v.NICs = slices.DeleteFunc(v.NICs, func(n nic) bool { return n.Port == p.ID })
		s.servers.put(v)
		s.after(attachTime, stepUnplugPort, p.ID)
	}
	return nil, nil
}

func (s *state) finishUnplug(p *port) {
	if p.MadeByNova {
		s.dropPort(p)
		return
	}
	p.Device, p.Owner, p.Active = "", "", false
	s.portAPI().revise(p)
}

func (v *server) checkPluggable(action string) error {
	if v.Status == serverShelved || v.Status == serverResized {
		return conflict("Cannot '%s' instance %s while it is in vm_state %s", action, v.ID, v.vmState())
	}
	return v.checkReady(action)
}
