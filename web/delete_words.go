package web

import (
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (r doomedResource) inTheCloud() string {
	if r.Importing() {
		return "It was never adopted, so Slipway only forgets it. Nothing in the cloud is touched."
	}
	if r.State == models.ResourceDeferred {
		return "It was never made, so there is nothing of it in the cloud."
	}
	if network, ok := r.Spec.(*spec.Network); ok && network.Existing != "" {
		return "The team stops using " + network.Existing + ". The shared network itself is not touched."
	}
	switch {
	case r.Kind == spec.KindEnvironment:
		return "All its parts go with it."
	case r.Kind == spec.KindPool && len(r.children) == 0:
		return "It has no servers."
	case r.Kind == spec.KindPool:
		return "Its servers go too: " + models.Enumerate(doomedNames(r.children), 8) + "."
	default:
		return "In the cloud: " + models.Enumerate(r.objects, 8)
	}
}

// loss spells out what cannot be got back, if anything.
func (r doomedResource) loss() string {
	if r.Importing() || r.State == models.ResourceDeferred {
		return ""
	}
	switch s := r.Spec.(type) {
	case *spec.Endpoint:
		if r.Part != "" {
			return "Its addresses and host names are given up."
		}
		return "Its addresses and host names are given up. The servers behind it are not deleted with it."
	case *spec.Address:
		return strings.TrimSpace("The address "+r.Outputs["public_ip"]) + " is given up, and may go to anyone."
	case *spec.Identity:
		return "Its credentials stop working, wherever they are in use, and its user's key pairs are deleted."
	case *spec.Credential:
		return "It is revoked: whatever uses it is locked out of " + s.For + "."
	case *spec.Pool:
		return "All data on the disks of its servers is destroyed."
	case *spec.Volume:
		return "All data on this volume of " + storage(s.SizeGB) + " is destroyed."
	case *spec.Snapshot:
		return "There is then no going back to how " + s.Source + " was."
	case *spec.Image:
		return "Nothing can then be launched or rebuilt from it."
	case *spec.Database:
		return "All data in this database is destroyed."
	case *spec.Bucket:
		if s.PurgeOnDelete {
			return "Every object in this bucket is destroyed."
		}
		return "Its key stops working. If it holds objects, they are kept and the delete waits."
	case *spec.Server:
		if s.BootVolume != "" {
			return "All that is running on it ends. Its system disk is the volume " + s.BootVolume + ", which does not go with the server."
		}
		if ip := r.Outputs["public_ip"]; ip != "" && s.PublicIP {
			return "All data on its system disk is destroyed, and the address " + ip + " is given up."
		} else if ip != "" {
			return "All data on its system disk is destroyed. The team keeps the address " + ip + ", for another server."
		}
		return "All data on its system disk is destroyed."
	default:
		return ""
	}
}

// onlyForgets reports whether none of the resources has anything in the cloud that is Slipway's to delete.
func (v deleteView) onlyForgets() bool {
	return !slices.ContainsFunc(v.doomed, func(r *doomedResource) bool { return !r.Importing() })
}

// snapshots names those that go because their volume does.
func (v deleteView) snapshots() []string {
	return doomedNames(slices.DeleteFunc(slices.Clone(v.doomed), func(r *doomedResource) bool {
		return r.Kind != spec.KindSnapshot || v.doomed[0].Kind != spec.KindVolume || spec.OriginOf(r.Spec).Name != v.doomed[0].Name
	}))
}

// these names the resources on a button.
func (v deleteView) these() string {
	if len(v.doomed) > 1 {
		return "these " + counted(len(v.doomed), "resource")
	}
	return "this " + noun(v.doomed[0].Kind)
}

// holdsIdentity reports whether a project goes: the resource itself, or one of its parts.
func (r doomedResource) holdsIdentity() bool {
	return r.Kind == spec.KindIdentity || slices.ContainsFunc(r.children, (*doomedResource).holdsIdentity)
}

func doomedNames(doomed []*doomedResource) (names []string) {
	for _, r := range doomed {
		names = append(names, r.Name)
	}
	return names
}
