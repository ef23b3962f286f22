package web

import (
	"math"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var (
	machineQuotas = []string{"servers", "vcpus", "ram_mb"}
	// usualQuotas are shown in a kind's form even while its request adds nothing to them.
	usualQuotas = map[spec.Kind][]string{
		spec.KindServer: machineQuotas, spec.KindPool: machineQuotas, spec.KindEnvironment: machineQuotas,
		spec.KindDatabase: {"vcpus", "ram_mb", "volume_gb"}, spec.KindVolume: {"volumes", "volume_gb"},
		spec.KindNetwork: {"networks", "subnets", "routers"}, spec.KindSecurityGroup: {"security_groups", "security_group_rules"},
		spec.KindEndpoint: {"public_ips"}, spec.KindAddress: {"public_ips"}, spec.KindSnapshot: {"volume_gb"}, spec.KindIdentity: {"identities"},
	}
)

// bound is a set of limits that a request must fit: the team's, or a project's quota.
type bound struct {
	id, title, note string
	// owner names it in a sentence.
	owner  string
	quotas []infra.Quota
	added  spec.Usage
}

// amountOf reads a quota's figure from usage, which has memory in gigabytes.
func amountOf(usage spec.Usage, quota string) int {
	if quota == "ram_mb" {
		return int(math.Round(usage["ram_gb"] * 1024))
	}
	return max(0, int(usage[quota]))
}

// asQuotas has a quota for each of the limits.
func asQuotas(limits spec.Amounts, used spec.Usage) (quotas []infra.Quota) {
	for name, limit := range limits {
		if name == "ram_gb" {
			name, limit = "ram_mb", max(-1, limit*1024)
		}
		quotas = append(quotas, infra.Quota{Name: name, Used: amountOf(used, name), Limit: limit})
	}
	return quotas
}

// identityQuotas counts only what Slipway has made, as no inventory is kept of an identity's project.
func identityQuotas(db models.Reader, identity *models.Resource, cloud *models.Cloud, region string, policy spec.Policy) ([]infra.Quota, error) {
	limits := spec.Amounts{}
	for _, key := range spec.QuotaKeys {
		if limit, known := kinds.IdentityLimit(identity.Spec.(*spec.Identity), key, policy, cloud.Inventory(region)); known {
			limits[key] = limit
		}
	}
	used, err := db.ProjectUsage(identity.TeamID, identity.Name, cloud, region)
	return asQuotas(limits, used), err
}

const onlyOurs = "What was made with its credentials is not counted here."

// loadQuotas reads those of the form's project.
func (s *surroundings) loadQuotas() (err error) {
	if s.project == "" {
		s.quotas = s.offer.Quotas
	} else if at := slices.IndexFunc(s.owned[projectList], func(r *models.Resource) bool { return r.Name == s.project }); at >= 0 {
		s.quotas, err = identityQuotas(s.db, s.owned[projectList][at], s.cloud, s.region, s.policy)
	}
	return err
}

// bounds leaves out the project's quota for what is made elsewhere: in a project of its own, or in Trove's.
func (e *editor) bounds() []bound {
	team := bound{id: "team", title: "The team's limits", owner: "the team's limit", quotas: asQuotas(e.team.Limits, e.used), added: e.growth.Team}
	project := bound{id: "project", owner: "the quota", quotas: e.quotas, added: e.growth.Projects[e.project]}
	switch {
	case e.housed() || e.kind == spec.KindDatabase:
		return []bound{team}
	case e.project == "":
		project.title, project.note = "The cloud's quota", "Of the project "+e.cloud.ProjectName+", which all teams share."
	default:
		project.title, project.note = "The quota of "+e.project, onlyOurs
	}
	return []bound{team, project}
}

// rows has the usual quotas, and those that the request adds to. A minor one shows only once it runs low.
func (b bound) rows(usual []string) (rows []quotaRow) {
	for _, known := range quotaNames {
		at := slices.IndexFunc(b.quotas, func(q infra.Quota) bool { return q.Name == known.name })
		if at < 0 {
			continue
		}
		added := amountOf(b.added, known.name)
		row := rowOf(b.quotas[at], known.label, known.format, added)
		if slices.Contains(usual, known.name) || added > 0 && (!known.minor || row.tone != info) {
			rows = append(rows, row)
		}
	}
	return rows
}

// overQuota names the project's quotas that the request does not fit.
func (e *editor) overQuota() (labels []string) {
	for _, b := range e.bounds()[1:] {
		for _, row := range b.rows(nil) {
			if row.excess != "" {
				labels = append(labels, row.label)
			}
		}
	}
	return labels
}

func (e *editor) plannedWait() intake.PlannedWait {
	if e.plan == nil || e.plan.Waits == nil {
		return intake.PlannedWait{}
	}
	return *e.plan.Waits
}
