package simcloud

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	databaseBootTime   = 11 * time.Second
	databaseResizeTime = 5 * time.Second

	stepPlaceDatabase   = "database.place"
	stepStartDatabase   = "database.start"
	stepDestroyDatabase = "database.destroy"
)

func (s *state) setDatabaseStatus(d *database, status string) {
	d.Status, d.Updated = status, s.now
	s.databases.put(d)
}

func (s *state) placeDatabase(d *database) {
	f, _ := find(flavors, d.Flavor)
	open := s.zonesWithRoom(d.Zone)
	// The port comes first, and stays until the delete if a later step fails.
	p, err := s.databasePort(d)
	switch {
	case err != nil:
		d.Fault = fmt.Sprintf("Failed to create User port for instance %s:\n    %s", d.ID, err)
	case d.Zone != "" && !slices.Contains(zones, d.Zone):
		d.Fault = fmt.Sprintf("Failed to create volume for instance %s\nAvailability zone '%s' is invalid.", d.ID, d.Zone)
	case len(open) == 0 || f.Disk > hostDiskGB:
		d.Fault = "Server not active, status: ERROR, fault message: " + noValidHost
	default:
		d.Zone, p.Owner, p.Device, p.Active = open[0], "compute:"+open[0], seedID(d.ID), true
		s.ports.put(p)
		s.setDatabaseStatus(d, databaseBuild)
		s.after(databaseBootTime, stepStartDatabase, d.ID)
		return
	}
	s.setDatabaseStatus(d, databaseError)
}

// databasePort makes a port on the user's network that belongs to the operator.
func (s *state) databasePort(d *database) (*port, error) {
	subnets := slices.DeleteFunc(s.subnets.where("network_id", d.Network), func(sub *subnet) bool { return d.Subnet != "" && sub.ID != d.Subnet })
	if len(subnets) == 0 {
		return nil, notFound("Network %s could not be found.", d.Network)
	}
	if s.ports.count("interface", subnets[0].ID) == 0 {
		return nil, conflict("Subnet %s is not associated with router.", subnets[0].ID)
	}
	ips, err := s.allocate(d.Network, fixedIP{Subnet: subnets[0].ID})
	if err != nil {
		return nil, err
	}
	p := &port{standard: s.newStandard(operatorProject.ID), Network: d.Network, IPs: ips}
	p.Name, p.Description, d.Port = "trove-"+d.ID, "User port for trove instance "+d.ID, p.ID
	s.ports.put(p)
	return p, nil
}

// startDatabase ends a build or a resize.
func (s *state) startDatabase(d *database) {
	switch {
	case d.Status == databaseShutdown:
	case strings.Contains(d.Name, "doomed"):
		d.Fault = "Server not active, status: ERROR, fault message: Build of instance " + seedID(d.ID) + " aborted: the hypervisor failed"
		s.setDatabaseStatus(d, databaseError)
	default:
		if p, ok := s.ports.get(d.Port); ok {
			d.Address = p.IPs[0].Address
		}
		d.Size = max(d.Size, d.NewSize)
		s.setDatabaseStatus(d, databaseActive)
	}
}

func (s *state) resizeDatabase(c *call, d *database) (any, error) {
	in, err := decode[struct{ Volume struct{ Size int } }](c, "resize")
	size := in.Volume.Size
	switch {
	case err != nil:
	case size <= d.Size:
		err = badRequest("The new volume 'size' must be larger than the current volume size of '%d'.", d.Size)
	default:
		err = s.checkDatabaseQuota(d.Project, size, amounts{databaseGB: size - d.Size})
	}
	if err == nil {
		d.NewSize = size
		s.setDatabaseStatus(d, databaseResize)
		s.after(databaseResizeTime, stepStartDatabase, d.ID)
	}
	return nil, err
}

func (s *state) deleteDatabase(_ *call, d *database) (any, error) {
	if d.Status == databaseBuild {
		// Trove records even this refusal as the instance's fault.
		d.Fault = "Instance " + d.ID + " is not ready. (Status is BUILD)."
		s.databases.put(d)
		return nil, refuse(http.StatusUnprocessableEntity, "%s", d.Fault)
	}
	s.setDatabaseStatus(d, databaseShutdown)
	s.after(destroyTime, stepDestroyDatabase, d.ID)
	return nil, nil
}

func (s *state) destroyDatabase(d *database) {
	if p, ok := s.ports.get(d.Port); ok {
		s.dropPort(p)
	}
	s.databases.delete(d.ID)
}
