package web

import (
	"cmp"
	"fmt"
	"hash/crc32"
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
	// owned has what was read of each list, and cut the lists that go on beyond that.
	owned map[*pickList][]*models.Resource
	cut   map[*pickList]bool
	// holders maps each listed volume to its server, and each listed server to its address.
	holders map[string]string

	policy spec.Policy
	// special is what the cloud allows of identities and VLANs, and used is what counts against the team's limits.
	special kinds.Offer
	used    spec.Usage
	// quotas are the project's.
	quotas []infra.Quota
	// atPortal is set if the portal's own project is on offer beside the team's default.
	atPortal bool
}

// survey reads the lists, with what the form holds and what is named besides.
func survey(v *visit, where, project string, policy spec.Policy, lists []*pickList, f *form, named ...string) (s *surroundings, err error) {
	name, region, _ := strings.Cut(where, locationSeparator)
	s = &surroundings{
		db: v.db, team: v.team, admin: v.actor.Admin, project: project, policy: policy,
		owned: map[*pickList][]*models.Resource{}, cut: map[*pickList]bool{}, holders: map[string]string{},
	}
	// Intake refuses a cloud that the portal does not have.
	s.cloud = cmp.Or(v.clouds.Named(name), &models.Cloud{Name: name})
	s.region = cmp.Or(region, s.cloud.DefaultRegion())
	s.offer = cmp.Or(s.cloud.Inventory(region), unreadOffer())
	s.special = kinds.OfferOf(s.cloud, region, policy)
	if err := s.load(lists, f, slices.Concat(named, f.mentioned())); err != nil {
		return nil, err
	}
	var own []infra.Image
	for _, r := range s.owned[imageList] {
		own = append(own, kinds.OfferedAs(r.Name, r.Spec, r))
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
	if err := s.loadQuotas(); err != nil {
		return nil, err
	}
	return s, s.loadHolders(slices.Concat(s.owned[volumeList], s.owned[serverList])...)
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

// loadHolders finds the servers that have these volumes, and the addresses that lead to these servers.
func (s *surroundings) loadHolders(held ...*models.Resource) error {
	var ids []string
	for _, r := range held {
		ids = append(ids, r.ID)
	}
	users, err := s.db.Dependants(ids...)
	for _, user := range users {
		for _, link := range user.Spec.Links() {
			if link.Exclusive || user.Kind == spec.KindAddress && !user.Doomed {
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

// freeRange returns a range that none of the listed networks has, so that they can be joined later.
// If there are others, it is one by chance, far from where the count starts, and the same for as long as the form is open.
func (e *editor) freeRange() string {
	const half = 1 << 15
	i := 0
	if e.partial(e.form, networkList) {
		i = half + int(crc32.ChecksumIEEE([]byte(e.Get("key")))%half)
	}
	for ; ; i++ {
		cidr := fmt.Sprintf("10.%d.%d.0/24", i/256%256, i%256)
		if !slices.ContainsFunc(e.owned[networkList], func(r *models.Resource) bool {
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
