package jobs

import (
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
)

// claimVLAN commits, with the intent, the VLAN that a physical network's create will ask for. If
// there is none, that is the call's outcome.
func (p *pass) claimVLAN(c *call, o *models.Object, region string) (err error) {
	if c.action != create || !o.NeedsVLAN() {
		return nil
	}
	ranges := p.intake.Policy().VLANs
	if c.brief.Segment, err = p.tx.ClaimVLAN(o, region, ranges); err != nil || c.brief.Segment.VLAN != 0 {
		return err
	}
	problem := &openstack.Error{Class: openstack.Quota, Message: "there is no VLAN to give: Slipway was started without a --vlan-range"}
	if len(ranges) > 0 {
		names := make([]string, len(ranges))
		for i, r := range ranges {
			names[i] = r.String()
		}
		problem.Message = "every VLAN of " + models.Enumerate(names, len(names)) + " is taken, and it goes on when one is freed"
	}
	c.err = problem
	return nil
}

// skipVLANs records the VLANs that Neutron has for others, if that is why it refused a create.
func (p *pass) skipVLANs(c *call, o *models.Object) error {
	if c.err == nil || openstack.Classify(c.err).Taken == nil {
		return nil
	}
	return p.tx.SkipVLANs(o, openstack.Classify(c.err).Taken)
}
