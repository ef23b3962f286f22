package kinds

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func quotaKey(service infra.Service, region string) string {
	return string(service) + "_quota:" + region
}

// quotaObjects sets the limits in every region, as the credentials work in all of them.
func quotaObjects(r Resource) (objects []Object) {
	if r.Action.Tends() { // a rotation changes nothing else, even if the operator's defaults have changed
		for _, row := range wanted[*infra.ProjectQuota](r) {
			objects = append(objects, Object{Key: row.Key(), Label: row.Label, Region: row.Region, Params: row.Params, Needs: []infra.Ref{r.ref(projectKey)}})
		}
		return objects
	}
	s, _ := specs[spec.Identity](r)
	amounts := spec.Amounts{}
	maps.Copy(amounts, r.Policy.IdentityQuota)
	maps.Copy(amounts, s.Quota)
	for _, region := range r.Cloud.Regions {
		for _, service := range region.Inventory.Services {
			params := quotaParams(r, service, quotaKey(service, region.Name), amounts, region.Inventory)
			if len(params.Limits)+len(params.Released) == 0 {
				continue
			}
			label := service.Product() + " quota"
			if region.Name != r.Region {
				label += " in " + region.Name
			}
			objects = append(objects, Object{
				Key: quotaKey(service, region.Name), Label: label, Region: region.Name, Params: params, Needs: []infra.Ref{params.Project},
			})
		}
	}
	return objects
}

func quotaParams(r Resource, service infra.Service, key string, amounts spec.Amounts, inventory *infra.Inventory) *infra.ProjectQuota {
	params, was := &infra.ProjectQuota{Service: service, Project: r.ref(projectKey), Limits: map[string]int{}}, new(infra.ProjectQuota)
	for _, row := range r.Rows {
		if quota, ok := row.Params.(*infra.ProjectQuota); ok && row.Key() == key {
			was = quota
		}
	}
	for _, name := range infra.QuotaKeys[service] {
		_, wasSet := was.Limits[name]
		switch limit, set := amounts[name]; {
		case service == infra.Networking && inventory.Knows(service) && !inventory.Routers: // it has no public addresses to count
		case set:
			params.Limits[name] = limit
		case wasSet || slices.Contains(was.Released, name):
			params.Released = append(params.Released, name)
		}
	}
	return params
}

// checkQuota holds a member to the ceiling. What an admin has granted may stay, or come down.
func checkQuota(r Resource, quota, was spec.Amounts, report Report) {
	for _, service := range infra.Services {
		for _, key := range infra.QuotaKeys[service] {
			asked, named := quota[key]
			if had, wasNamed := was[key]; !named || r.Admin || wasNamed && asked <= had {
				continue
			}
			switch most, known := r.Policy.Ceiling(key, r.Inventory); {
			case !known && !r.Inventory.Knows(service):
				report("quota."+key, errors.New("the cloud's default, which is the most that a member may ask for, has not been read yet; try again in a moment"))
			case !known:
				report("quota."+key, errors.New("the cloud tells no default for this, so only an admin of the portal may set it"))
			case most >= 0 && asked > most:
				report("quota."+key, fmt.Errorf("%d is more than the %d that a member may ask for; an admin of the portal can set more", asked, most))
			}
		}
	}
}
