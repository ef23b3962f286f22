package intake

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var errOnlyAdminsImport = models.Errorf(models.CodeForbidden, "Only an admin may import from the portal's own project, since all teams share it.")

// checkImports holds each entry's Import against the rules that need no cloud. Whether the object
// exists, and is as its spec says, is found when it is adopted.
func (p *planner) checkImports() error {
	var ids []string
	claimed := map[string]*entry{}
	for _, e := range p.entries {
		switch {
		case e.deleting || e.stored != nil && e.Import == e.stored.Import:
		case e.Import == "":
			if e.stored != nil {
				e.Import = e.stored.Import // a later spec need not say where it came from
			}
		case !p.actor.Admin && e.Identity == "":
			return errOnlyAdminsImport
		case unimportable(e.Spec) != "":
			p.faults.Add(e.location("import"), "%s", unimportable(e.Spec))
		case e.stored != nil && !e.stored.Importing():
			p.faults.Add(e.location("import"), "the team already has a resource named %s: choose another name", e.Name)
		case claimed[e.Import] != nil:
			p.faults.Add(e.location("import"), "is also imported as %s", claimed[e.Import].Name)
		default:
			ids, claimed[e.Import] = append(ids, e.Import), e
		}
	}
	rows, err := p.db.ObjectsByCloudID(ids)
	for _, row := range rows {
		// An attachment has its volume's ID, and what is borrowed or shared is nobody's.
		// Of another team's, a member is told no more than the cloud will tell: that it is not in their project.
		if row.TeamID != p.team.ID && !p.actor.Admin {
			continue
		}
		if e := claimed[row.CloudID]; row.State != models.ObjectGone && !row.Shared && e.Spec != nil && string(row.Type) == string(e.kind()) {
			p.faults.Add(e.location("import"), "is already %s, which Slipway manages", row.Title())
		}
	}
	return err
}

func unimportable(s spec.Spec) string {
	if spec.DeferralOf(s) != nil {
		return "what is imported has its place already: leave binding out"
	}
	switch s := s.(type) {
	case *spec.Pool:
		return "a pool cannot be imported: it makes its own servers"
	case *spec.Environment:
		return "an environment cannot be imported: it makes its own parts"
	case *spec.Endpoint:
		return "an endpoint cannot be imported: make a new one for the same servers"
	case *spec.Bucket, *spec.Database, *spec.Credential:
		return s.Kind().WithArticle() + " cannot be imported: Slipway must choose its secret"
	case *spec.Server:
		if s.BootVolume != "" {
			return "a server is imported with its system disk: give its image and boot_disk_gb, and not boot_volume"
		}
		if len(s.Uses) > 0 {
			return "an import changes nothing, not even a server's metadata: leave uses out, and add it afterwards"
		}
		if len(s.ExtraNetworks) > 0 || s.Spread != "" {
			return "an import leaves a server's other networks and its server group as they are: leave extra_networks and spread out"
		}
	case *spec.Spread:
		return "a spread cannot be imported: a server joins one only as it is made"
	case *spec.Snapshot, *spec.Image:
		return s.Kind().WithArticle() + " cannot be imported: a server can boot the cloud's images as they are"
	case *spec.Volume:
		if s.Image != "" || s.Snapshot != "" {
			return "what is imported is filled already: leave image and snapshot out"
		}
	case *spec.Identity:
		return "an identity cannot be imported: Slipway must choose its secrets"
	case *spec.Network:
		if s.Physical {
			return "a network's VLAN is left as it is by an import: leave physical out"
		}
		if s.CIDRv6 != "" {
			return "a network's IPv6 subnet is left as it is by an import: leave cidr_v6 out"
		}
	}
	return ""
}

// noteCasualties finds the kept rows whose objects the cloud may delete along with one that is
// replaced, as Nova does with the port and the system disk of a server that Slipway did not make.
// They must be replaced too, and their loss stated. It reports whether it found any.
func (p *planner) noteCasualties() (found bool) {
	for _, e := range p.entries {
		for _, row := range e.objects {
			if row.Wanted || e.deleting || row.Fate != "" || !row.MayExist() {
				continue
			}
			for _, ref := range infra.Takes(row.Params, row.Facts) {
				if taken := p.graph.rowOf(ref); taken != nil && taken.Wanted && taken.MayExist() {
					p.casualties, found = append(p.casualties, taken.ID), true
				}
			}
		}
	}
	return found
}
