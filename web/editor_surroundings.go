package web

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// locationSeparator has spaces, since a cloud's name may hold a slash.
const locationSeparator = " / "

// surroundings is what a form can choose from: what one region offers, and what the team has there.
type surroundings struct {
	db     models.Reader
	team   *models.Team
	admin  bool
	cloud  *models.Cloud
	region string
	// project names the identity whose project it is, or is empty for the portal's own.
	project string
	// offer is never nil. Until the cloud has answered, all its services are unread.
	offer *infra.Inventory
	owned map[spec.Kind][]*models.Resource
	// openable is what a credential can be for, in any project and region.
	openable []*models.Resource
	// sources is what a snapshot can be taken of, likewise.
	sources []*models.Resource
	// holders maps each attached volume to its server.
	holders map[string]string

	policy spec.Policy
	// special is what the cloud allows of identities and VLANs, and used is what counts against the team's limits.
	special    kinds.Offer
	used       spec.Usage
	identities []*models.Resource
	// quotas are the project's.
	quotas []infra.Quota
	// atPortal is set if the team has a network in the portal's own project.
	atPortal bool
}

func survey(v *visit, form spec.Kind, where, project string, policy spec.Policy) (s *surroundings, err error) {
	name, region, _ := strings.Cut(where, locationSeparator)
	s = &surroundings{db: v.db, team: v.team, admin: v.actor.Admin, project: project, policy: policy}
	// Intake refuses a cloud that the portal does not have.
	s.cloud = cmp.Or(v.clouds.Named(name), &models.Cloud{Name: name})
	s.region = cmp.Or(region, s.cloud.DefaultRegion())
	s.offer = cmp.Or(s.cloud.Inventory(region), unreadOffer())
	s.special = kinds.OfferOf(s.cloud, region, policy)
	own, err := intake.OwnImages(v.db, v.team.ID, s.cloud, region, project)
	if err != nil {
		return nil, err
	}
	s.offer = v.team.Allowed.Narrow(s.offer).With(own...)
	ledger, err := v.db.TeamLedger(v.team.ID)
	if err != nil {
		return nil, err
	}
	// An identity's quota is counted already, so what goes in it only has to fit beside what is made.
	if s.used = ledger.Total(); project != "" {
		s.used = ledger.Made()
	}
	if s.identities, err = workableIdentities(v.db, v.team.ID, policy); err != nil {
		return nil, err
	}
	if err := s.loadQuotas(); err != nil {
		return nil, err
	}
	return s, s.loadOwned(form)
}

func location(cloud, region string) string {
	if region == "" {
		return cloud
	}
	return cloud + locationSeparator + region
}

// locationsWith lists the team's regions that run a service, or may: the default one first.
func locationsWith(service infra.Service, clouds models.Clouds, allowed models.Allowed) (options []option) {
	for _, cloud := range clouds {
		if len(cloud.RegionNames) == 0 && allowed.HasPlace(cloud, "") {
			options = append(options, option{cloud.Name, cloud.Name})
		}
		for _, region := range cloud.RegionNames {
			if allowed.HasPlace(cloud, region) && (service == infra.Identity || !cloud.Inventory(region).Lacks(service)) {
				options = append(options, option{location(cloud.Name, region), location(cloud.Name, region)})
			}
		}
	}
	return options
}

// offeredBy has the forms that offer the kinds of which a team has most. Any may offer the others.
var offeredBy = map[spec.Kind][]spec.Kind{
	spec.KindServer: {spec.KindAddress, spec.KindEndpoint, spec.KindSnapshot},
	spec.KindVolume: {spec.KindServer, spec.KindPool, spec.KindSnapshot},
}

// loadOwned reads what a form can link to.
func (s *surroundings) loadOwned(form spec.Kind) error {
	s.owned = map[spec.Kind][]*models.Resource{}
	for _, kind := range []spec.Kind{
		spec.KindServer, spec.KindPool, spec.KindNetwork, spec.KindSecurityGroup, spec.KindVolume, spec.KindIdentity, spec.KindDatabase, spec.KindBucket,
		spec.KindSnapshot, spec.KindAddress, spec.KindSpread,
	} {
		if forms, many := offeredBy[kind]; many && !slices.Contains(forms, form) {
			continue
		}
		page, err := s.db.Resources(s.team.ID, models.ResourceFilter{Kind: kind, Paging: models.Paging{Limit: models.MaxLimit}})
		if err != nil {
			return err
		}
		for _, r := range page.Items {
			if takesSnapshot(r) {
				s.sources = append(s.sources, r)
			}
			s.atPortal = s.atPortal || kind == spec.KindNetwork && r.Identity == ""
			if opensWithCredential(r) {
				s.openable = append(s.openable, r)
			}
		}
		s.owned[kind] = slices.DeleteFunc(page.Items, func(r *models.Resource) bool {
			elsewhere := cmp.Or(r.Region, s.cloud.DefaultRegion()) != s.region && kind != spec.KindBucket // which any region can reach
			return r.Doomed || r.Identity != s.project || r.Cloud != s.cloud.Name || elsewhere
		})
	}
	var volumeIDs []string
	for _, volume := range s.owned[spec.KindVolume] {
		volumeIDs = append(volumeIDs, volume.ID)
	}
	users, err := s.db.Dependants(volumeIDs...)
	s.holders = map[string]string{}
	for _, user := range users {
		for _, link := range user.Spec.Links() {
			if link.Exclusive {
				s.holders[link.Name] = user.Name
			}
		}
	}
	return err
}

// sharedNetworks lists the cloud's networks that the person may join.
func (s *surroundings) sharedNetworks() []infra.ExistingNetwork {
	return slices.DeleteFunc(s.offer.JoinableNetworks(), func(n infra.ExistingNetwork) bool { return !n.Shared && (!s.admin || s.project != "") })
}

// canRoute is taken on trust while the cloud's networks are unread.
func (s *surroundings) canRoute() bool {
	return !s.offer.Knows(infra.Networking) || len(s.offer.ExternalNetworks()) > 0
}

// freeRange returns a range that none of the team's networks has, so that they can be joined later.
func (s *surroundings) freeRange() string {
	for i := 0; ; i++ {
		cidr := fmt.Sprintf("10.%d.%d.0/24", i/256, i%256)
		if !slices.ContainsFunc(s.owned[spec.KindNetwork], func(r *models.Resource) bool {
			network, ok := r.Spec.(*spec.Network)
			return ok && network.CIDR == cidr
		}) {
			return cidr
		}
	}
}

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

// shortName returns a valid name like this one, with room for a number.
func shortName(like string) string {
	const longest = 56
	like = notInAName.ReplaceAllString(strings.ToLower(like), "-")
	return cmp.Or(strings.Trim(like[:min(len(like), longest)], "-"), "shared")
}

// freeName returns a valid name like this one that neither the team nor these items have.
func (s *surroundings) freeName(like string, items []intake.Item) (string, error) {
	like = shortName(like)
	return s.firstFree([]string{like}, strings.TrimSuffix(like, "-1"), 2, items)
}

// firstFree tries the names, and then the stem with each number from n.
func (s *surroundings) firstFree(names []string, stem string, n int, items []intake.Item) (string, error) {
	const perQuery = 200
	for ; ; names = nil {
		for ; len(names) < perQuery; n++ {
			names = append(names, intake.Numbered(stem, n))
		}
		taken, err := s.db.ResourcesNamed(s.team.ID, names)
		if err != nil {
			return "", err
		}
		held, err := s.db.HeldRequestsFor(s.team.ID, names)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			if held[name] == "" && !slices.ContainsFunc(taken, func(r *models.Resource) bool { return r.Name == name }) &&
				!slices.ContainsFunc(items, func(item intake.Item) bool { return item.Name == name }) {
				return name, nil
			}
		}
		if n, err = s.endOfRun(stem, n); err != nil {
			return "", err
		}
	}
}

// endOfRun skips a long run of numbered names, from n on, in a few reads.
func (s *surroundings) endOfRun(stem string, n int) (end int, err error) {
	free := func(skipped int) bool {
		taken, problem := s.db.ResourcesNamed(s.team.ID, []string{intake.Numbered(stem, n+skipped)})
		err = cmp.Or(err, problem)
		return len(taken) == 0
	}
	span := 1
	for !free(span) {
		span *= 4
	}
	end = n + sort.Search(span, free)
	return end, err
}

// nameOrID returns how a spec should refer to something of the cloud: by its name, unless the form
// has its ID already or the name is not its alone.
func nameOrID[T any](name, id, chosen string, find func(string) (T, error)) string {
	if _, err := find(name); err != nil || chosen == id || name == "" {
		return id
	}
	return name
}

func namedOptions(none string, names []string) []option {
	options := []option{{"", none}}
	for _, name := range names {
		options = append(options, option{name, name})
	}
	return options
}
