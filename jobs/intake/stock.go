package intake

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// A reading that could not be renewed for this long holds nobody back.
const staleAfter = 10 * time.Minute

// level is how one quota stands. A limit of -1 is none, or one that is not known.
type level struct {
	limit, used int
	// reserved is promised to requests under way, and ahead is claimed by those earlier in the line.
	reserved, ahead int
}

// stock tells how quotas stand, from rows alone.
type stock struct {
	db              models.Reader
	policy          spec.Policy
	clouds          models.Clouds
	reserved, ahead map[models.QuotaKey]int
	// homes caches identities' projects, by a key with no Quota.
	homes map[models.QuotaKey]home
}

type home struct {
	identity spec.Spec
	used     kinds.Takings
}

func takeStock(db models.Reader, policy spec.Policy, ahead map[models.QuotaKey]int) (*stock, error) {
	s := &stock{db: db, policy: policy, ahead: ahead, reserved: map[models.QuotaKey]int{}, homes: map[models.QuotaKey]home{}}
	reservations, err := db.Reserved()
	if err != nil {
		return nil, err
	}
	// In this order, a survey that commits in between has something counted twice, and nothing missed.
	if s.clouds, err = db.Clouds(); err != nil {
		return nil, err
	}
	for _, r := range reservations {
		if cloud := s.clouds.Named(r.Cloud); cloud != nil {
			s.reserved[models.QuotaKey{Cloud: r.Cloud, Region: cmp.Or(r.Region, cloud.DefaultRegion()), Quota: r.Quota}] += r.Amount
		}
	}
	return s, nil
}

// shortages returns the demands that do not fit.
func (s *stock) shortages(demands []models.Demand) (short shortages, err error) {
	for _, demand := range demands {
		l, err := s.level(demand)
		if err != nil {
			return nil, err
		}
		free := l.limit - l.used - l.reserved
		// What it could do without, it takes as the cloud allows: but never from what others were promised.
		if l.limit >= 0 && (demand.Needs > max(0, free-l.ahead) || demand.Reserves > free && l.reserved > 0) {
			short = append(short, shortage{demand, l})
		}
	}
	return short, nil
}

func (s *stock) level(demand models.Demand) (level, error) {
	key := demand.QuotaKey
	l := level{limit: -1, reserved: s.reserved[key], ahead: s.ahead[key]}
	if key.Identity == "" {
		if quota, offering := readingOf(s.clouds, key); quota != nil && (offering.Problem == "" || s.db.Time().Sub(*offering.ReadAt) < staleAfter) {
			l.limit, l.used = quota.Limit, quota.Used
		}
		return l, nil
	}
	h, err := s.home(key)
	if l.limit, l.used = identityLimit(h.identity, key, s.policy, s.clouds), h.used[key.Quota]; demand.Limit != nil {
		l.limit = *demand.Limit
	}
	return l, err
}

func (s *stock) home(key models.QuotaKey) (home, error) {
	key.Quota = ""
	h, known := s.homes[key]
	cloud := s.clouds.Named(key.Cloud)
	if known || cloud == nil {
		return h, nil
	}
	identities, err := s.db.ResourcesNamed(key.TeamID, []string{key.Identity})
	if err != nil || len(identities) == 0 {
		return h, err
	}
	used, err := s.db.ProjectUsage(key.TeamID, key.Identity, cloud, key.Region)
	s.homes[key] = home{identities[0].Spec, kinds.TakingsOf(used)}
	return s.homes[key], err
}

// readingOf returns one of the portal's quotas as it was last read, if it has been, and its service's offering.
func readingOf(clouds models.Clouds, key models.QuotaKey) (*infra.Quota, *models.Offering) {
	cloud := clouds.Named(key.Cloud)
	if cloud == nil {
		return nil, nil
	}
	offering := cloud.Offering(key.Region, infra.QuotaService(key.Quota))
	if offering == nil || offering.Inventory == nil {
		return nil, nil
	}
	if at := slices.IndexFunc(offering.Inventory.Quotas, func(q infra.Quota) bool { return q.Name == key.Quota }); at >= 0 {
		return &offering.Inventory.Quotas[at], offering
	}
	return nil, offering
}

// unbounded reports whether the service has answered, and told of no limit.
func unbounded(clouds models.Clouds, key models.QuotaKey) bool {
	quota, offering := readingOf(clouds, key)
	return offering != nil && (quota == nil || quota.Limit < 0)
}

func identityLimit(s spec.Spec, key models.QuotaKey, policy spec.Policy, clouds models.Clouds) int {
	identity, ok := s.(*spec.Identity)
	cloud := clouds.Named(key.Cloud)
	if !ok || cloud == nil {
		return -1
	}
	name, inMB := strings.CutSuffix(key.Quota, "_mb")
	if inMB {
		name += "_gb"
	}
	switch limit, known := kinds.IdentityLimit(identity, name, policy, cloud.Inventory(key.Region)); {
	case !known || limit < 0:
		return -1
	case inMB:
		return limit * 1024
	default:
		return limit
	}
}
