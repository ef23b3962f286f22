package kinds

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Offer is what may be asked of a cloud, of the things that take an admin there. It is told by the
// checks that a request goes through.
type Offer struct {
	// NoIdentities and NoVLANs say why none can be made, or are nil.
	NoIdentities, NoVLANs error
	// Roles are those of the operator's list that the cloud has.
	Roles []string
	// Ceiling is the most of each quota that a member may ask for, where that is known; -1 is any amount.
	Ceiling spec.Amounts
}

// OfferOf is for one region, or the default one for "".
func OfferOf(cloud *models.Cloud, region string, policy spec.Policy) Offer {
	r := Resource{Cloud: cloud, Policy: policy}
	offer := Offer{NoIdentities: r.mayAdminister("projects"), NoVLANs: checkPhysical(r), Ceiling: spec.Amounts{}}
	offer.Roles = slices.DeleteFunc(slices.Clone(policy.AllowedRoles()), func(role string) bool { return checkRole(r, role) != nil })
	for _, key := range spec.QuotaKeys {
		if most, known := policy.Ceiling(key, cloud.Inventory(region)); known {
			offer.Ceiling[key] = most
		}
	}
	return offer
}
