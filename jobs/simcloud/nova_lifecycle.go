package simcloud

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	placeTime   = time.Second
	bootTime    = 4 * time.Second
	destroyTime = 2 * time.Second
	archiveTime = 24 * time.Hour // for which changes-since shows a deleted server

	stepPlaceServer   = "server.place"
	stepBootServer    = "server.boot"
	stepDestroyServer = "server.destroy"
	stepArchiveServer = "server.archive"

	taskDeleting = "deleting"
	noValidHost  = "No valid host was found. "
	hostDiskGB   = 100_000
)

func (s *state) setStatus(v *server, status, task string) {
	v.Status, v.Task, v.Updated = status, task, s.now
	s.servers.put(v)
}

func (s *state) placeServer(v *server) {
	if v.Status != serverBuild {
		return
	}
	open := s.apartFromGroup(v, s.zonesWithRoom(v.Zone))
	if len(open) == 0 || v.Flavor.Disk > hostDiskGB && v.Image != "" {
		v.Fault = noValidHost
		s.setStatus(v, serverError, "")
		return
	}
	// Like the real scheduler it spreads servers out, so a client can't count on one zone.
	emptiest := slices.MinFunc(open, func(a, b string) int { return s.servers.count("zone", a) - s.servers.count("zone", b) })
	v.Zone, v.Placed = cmp.Or(v.Zone, emptiest), true
	if err := s.plug(v); err != nil {
		s.abortBuild(v, "Failed to allocate the network(s), not rescheduling: "+err.Error())
		return
	}
	s.setStatus(v, serverBuild, "spawning")
	s.after(bootTime, stepBootServer, v.ID)
}

func (s *state) bootServer(v *server) {
	if v.Task == taskDeleting || v.Status != serverBuild {
		return
	}
	if strings.Contains(v.Name, "doomed") {
		s.abortBuild(v, "the hypervisor failed")
		return
	}
	for _, vol := range s.volumes.where("server", v.ID) {
		s.finishAttach(vol)
	}
	v.Launched = s.now
	s.setStatus(v, serverActive, "")
}

func (s *state) abortBuild(v *server, why string) {
	s.unplug(v)
	s.releaseVolumes(v)
	v.Fault, v.Placed, v.Zone = "Build of instance "+v.ID+" aborted: "+why, false, ""
	s.setStatus(v, serverError, "")
}

func (s *state) deleteServer(c *call) (any, error) {
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	switch {
	case !v.Placed: // there is no host to wait for
		s.destroyServer(v)
	case v.Task != taskDeleting:
		s.setStatus(v, v.Status, taskDeleting)
		s.after(destroyTime, stepDestroyServer, v.ID)
	}
	return nil, nil
}

func (s *state) destroyServer(v *server) {
	s.unplug(v)
	s.releaseVolumes(v)
	s.dropImages(v)
	// Nova drops the tags too, so a search by tag never shows a deleted server.
	v.Tags, v.Metadata, v.Terminated = nil, nil, s.now
	s.setStatus(v, serverDeleted, "")
	s.at(s.now.Add(archiveTime), stepArchiveServer, v.ID)
}

func (s *state) releaseVolumes(v *server) {
	for _, vol := range s.volumes.where("server", v.ID) {
		doomed := vol.Attachment.DeleteWithServer
		s.release(vol)
		if doomed {
			s.beginDelete(vol)
		}
	}
}
