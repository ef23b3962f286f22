package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// homeOf names the identity whose project it takes to link to an item: an identity's is its own.
func homeOf(item Item) string {
	if _, ok := item.Spec.(*spec.Identity); ok {
		return item.Name
	}
	return item.Identity
}

// enterRevoked takes along the credentials for an identity that loses a role, which are then issued
// again. Edges alone would miss one that is older than the role.
func (p *planner) enterRevoked() error {
	for _, e := range p.entries {
		identity, ok := e.Spec.(*spec.Identity)
		if !ok || e.deleting || e.stored == nil || e.stored.Kind != spec.KindIdentity {
			continue
		}
		kept, had := p.options.Policy.RolesOf(identity), p.options.Policy.RolesOf(e.stored.Spec.(*spec.Identity))
		if !slices.ContainsFunc(had, func(role string) bool { return !slices.Contains(kept, role) }) {
			continue
		}
		credentials, err := p.otherCredentials(e.stored)
		if err != nil {
			return err
		}
		for _, credential := range credentials {
			if !credential.Doomed {
				p.enter(takenAlong(credential))
			}
		}
	}
	return nil
}

// otherCredentials returns the credentials for a resource, which may be nil, that are not in the order.
func (p *planner) otherCredentials(target *models.Resource) ([]*models.Resource, error) {
	if target == nil {
		return nil, nil
	}
	users, err := p.db.Dependants(target.ID)
	return slices.DeleteFunc(users, func(r *models.Resource) bool { return !spec.Opens(r.Spec, target.Name) || p.byName[r.Name] != nil }), err
}

// findIssuer holds a credential against what it is for.
func (p *planner) findIssuer(e *entry) (err error) {
	credential, ok := e.Spec.(*spec.Credential)
	if !ok {
		return nil
	}
	switch target := e.resource.Linked[credential.For].(type) {
	case *spec.Bucket:
		return p.checkKeyIsFree(e, credential.For)
	case *spec.Identity:
		e.resource.Issuer = &kinds.Resource{Name: credential.For, Spec: target, Policy: p.options.Policy}
		if stored := p.stored[credential.For]; stored != nil {
			e.resource.Issuer.Was = stored.Spec
			if e.resource.Issuer.Rows, err = p.db.Objects(stored.ID); err != nil {
				return err
			}
		}
		e.resource.Rows, err = p.db.Objects(e.id)
	}
	return err
}

// checkKeyIsFree refuses a second credential for a bucket. No race can let one in: both are the
// team's, and a team has one writer at a time.
func (p *planner) checkKeyIsFree(e *entry, bucket string) error {
	others, err := p.otherCredentials(p.stored[bucket])
	var holder string
	for _, other := range others {
		// One that is leaving may have passed its place on already.
		if !other.Doomed || e.stored == nil {
			holder = other.Name
		}
	}
	for i, other := range p.entries {
		first := other.stored != nil && e.stored == nil || (other.stored == nil) == (e.stored == nil) && i < slices.Index(p.entries, e)
		if first && !other.deleting && spec.Opens(other.Spec, bucket) {
			holder = other.Name
		}
	}
	if holder != "" {
		p.faults.Add(e.location("spec.for"), "%s has the credential %s, and a bucket can have only one: Swift holds two keys for it, "+
			"of which its own is the first. Share %[2]s, or delete it first", bucket, holder)
	}
	return err
}
