package simcloud

import "time"

func (s *state) resize(c *call, v *server, flavorID string) error {
	f, ok := find(flavors, flavorID)
	if err := v.allows(transitions["resize"]); err != nil {
		return err
	}
	switch {
	case !ok:
		return badRequest("Invalid flavorRef provided.")
	case f.ID == v.Flavor.ID:
		return badRequest("When resizing, instances must change flavor!")
	case f.Disk == 0 && v.Image != "":
		return badRequest("Resize to zero disk flavor is not allowed.")
	}
	for _, grown := range []struct {
		resource
		by int
	}{{cores, f.VCPUs - v.Flavor.VCPUs}, {ram, f.RAM - v.Flavor.RAM}} {
		if grown.by > 0 && s.exceeds(v.Project, grown.resource, grown.by) {
			return forbidden("Quota exceeded for %s: Requested %d, but already used %d of %d %[1]s",
				grown.name, grown.by, s.usage(v.Project, grown.resource), s.limit(v.Project, grown.resource))
		}
	}
	v.Change.Other = *f
	return s.begin(c, v, "resize")
}

// confirmResize shows no task while it works, as Nova's does not.
func (s *state) confirmResize(c *call, v *server) error {
	if err := v.allows(transition{logged: "confirmResize", from: []string{serverResized}}); err != nil {
		return err
	}
	if v.Change.Confirming {
		return badRequest("Instance has not been resized.")
	}
	v.Change.Confirming = true
	s.logAction(c, v, "confirmResize")
	s.after(2*time.Second, stepConfirm, v.ID)
	return nil
}

func (s *state) finishConfirm(v *server) {
	if v.Change.Confirming = false; v.Status == serverResized && v.Task == "" {
		s.setStatus(v, v.Change.Was, "")
	}
}
