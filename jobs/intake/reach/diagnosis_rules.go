package reach

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const sshPort = 22

// opening is a rule that lets SSH in from a range.
type opening struct {
	// by is what lets it in, to start a sentence.
	by   string
	from netip.Prefix
	// group and row are nil for one that a sweep has found on the port, and no spec has.
	group *models.Resource
	row   *models.Object
}

func (o opening) serves() bool { return o.row == nil || o.row.Serves() }

// news tells of a rule that a sweep has lately made again, which is likely why someone asks.
func (o opening) news(now time.Time) string {
	if o.row == nil || o.row.SentAt == nil || !o.row.SentAt.After(*o.row.ReadyAt) || now.Sub(*o.row.SentAt) > time.Hour {
		return ""
	}
	return " That rule had been deleted outside Slipway, and has been put back: try again."
}

func (e *Evidence) foundOpenings() (all []opening) {
	for _, port := range e.Objects {
		if port.ResourceID != e.Server.ID || port.Key() != "port" || !port.Wanted {
			continue
		}
		for _, o := range port.Facts.Openings.List() {
			if from, err := netip.ParsePrefix(o.From); err == nil {
				all = append(all, opening{by: e.sourceOf(o), from: from})
			}
		}
	}
	return all
}

func (e *Evidence) sourceOf(o infra.Opening) string {
	switch i := slices.IndexFunc(e.Groups, func(r *models.Resource) bool { return r.Outputs["security_group_id"] == o.Group }); {
	case i >= 0:
		return "A rule that was added to " + e.Groups[i].Name + " outside Slipway"
	case o.Group == infra.DefaultGroup:
		return "The project's default security group"
	case o.Group == infra.Unfiltered:
		return "Its firewall has been switched off outside Slipway, which"
	default:
		return "A group that it was given outside Slipway"
	}
}

func (e *Evidence) openings() (all []opening) {
	for _, group := range e.Groups {
		for _, row := range e.Objects {
			rule, ok := row.Params.(*infra.Rule)
			if !ok || row.ResourceID != group.ID || !row.Wanted || rule.Direction != spec.Ingress || cmp.Or(rule.Protocol, "tcp") != "tcp" {
				continue
			}
			from, err := netip.ParsePrefix(rule.CIDR)
			if err == nil && from.Addr().Is4() && (rule.FirstPort == 0 || rule.FirstPort <= sshPort && sshPort <= rule.LastPort) {
				all = append(all, opening{"The group " + group.Name, from, group, row})
			}
		}
	}
	return all
}

func (e *Evidence) rules() Check {
	var ranges []string
	var ailing *Check
	for _, o := range append(e.openings(), e.foundOpenings()...) {
		switch ranges = append(ranges, o.from.String()); {
		case o.from.Bits() > 0 && !o.from.Contains(e.From.Address):
		case o.serves() && o.from.Bits() == 0:
			return found(Fine, "%s lets SSH in from anywhere.%s", o.by, o.news(e.Now))
		case o.serves() && e.From.Sure():
			return found(Fine, "%s lets SSH in from %s, which covers %s.%s", o.by, o.from, e.From.Address, o.news(e.Now))
		case o.serves():
			ailing = new(found(Unsure, "%s lets SSH in from %s, but the cloud may not see you as %s.", o.by, o.from, e.From.Address))
		case ailing == nil:
			ailing = new(e.missing(o))
		}
	}
	allowed := models.Enumerate(slices.Compact(slices.Sorted(slices.Values(ranges))), 5)
	switch {
	case ailing != nil:
		return *ailing
	case len(ranges) == 0 && len(e.Groups) == 0:
		return found(Wrong, "It has only the project's default security group, in which no rule is seen that lets SSH in from outside.").with(e.allowing())
	case len(ranges) == 0:
		return found(Wrong, "No rule of its security groups lets SSH in from outside.").with(e.allowing())
	case e.From.Sure():
		return found(Wrong, "SSH is let in only from %s, and not from %s.", allowed, e.From.Address).with(e.allowing())
	default:
		return found(Unsure, "SSH is let in only from %s, and the address that the cloud sees you at is not known.", allowed)
	}
}

// missing explains a rule that a spec has and the cloud has not.
func (e *Evidence) missing(o opening) Check {
	if damage := e.damaged(o.group, "security_group", o.row.Key()); damage != "" {
		return found(Wrong, "%s", damage).with(repairing(o.group))
	}
	return found(Unsure, "The rule of %s for SSH has not been made yet.", o.group.Name)
}

// allowing opens SSH to the visitor alone, and on no server but this one and its kin. It is nil while their address is in doubt.
func (e *Evidence) allowing() *Fix {
	if !e.From.Sure() {
		return nil
	}
	rule := spec.PresetRule("ssh", netip.PrefixFrom(e.From.Address, e.From.Address.BitLen()).String())
	summary := "Allow SSH from " + e.From.Address.String()
	for _, group := range e.Groups {
		if s := specOf[spec.SecurityGroup](group); group.Parent == "" && !slices.Contains(e.Shared, group.Name) && len(s.Rules) < spec.MaxRules {
			s.Rules = append(slices.Clone(s.Rules), rule)
			return applying(summary+" in "+group.Name, changed(group, &s))
		}
	}
	r, s := e.Server, e.spec()
	if r.Parent != "" {
		return editing(r)
	}
	if summary += " in a new group"; len(s.SecurityGroups) == 0 {
		summary += ", in place of the default"
	}
	s.SecurityGroups = append(slices.Clone(s.SecurityGroups), e.SpareName)
	return applying(summary, changed(r, &s), intake.Item{
		Name: e.SpareName, Spec: &spec.SecurityGroup{Rules: []spec.Rule{rule}}, Cloud: r.Cloud, Region: r.Region, Identity: r.Identity, IfNoneMatch: "*",
	})
}
