package web

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// pickList is some of the team's resources, which a form offers to choose from.
type pickList struct {
	// name is in the names of its Find field, and noun in its label.
	name, noun string
	kinds      []spec.Kind
	takes      func(*surroundings, *models.Resource) bool
}

var (
	networkList  = listOf(spec.KindNetwork)
	groupList    = listOf(spec.KindSecurityGroup)
	volumeList   = listOf(spec.KindVolume)
	spreadList   = listOf(spec.KindSpread)
	serverList   = listOf(spec.KindServer)
	usableList   = &pickList{"uses", "a database or bucket", []spec.Kind{spec.KindDatabase, spec.KindBucket}, (*surroundings).canLink}
	targetList   = &pickList{"target", "a server or pool", []spec.Kind{spec.KindPool, spec.KindServer}, (*surroundings).canLink}
	snapshotList = &pickList{"snapshot", "a snapshot", []spec.Kind{spec.KindSnapshot},
		func(s *surroundings, r *models.Resource) bool { return s.canLink(r) && kinds.Restores(r) }}
	imageList = &pickList{"image", "an image of the team", []spec.Kind{spec.KindImage, spec.KindSnapshot},
		func(s *surroundings, r *models.Resource) bool { return s.canLink(r) && kinds.Boots(r) }}

	// These are of any project and region.
	projectList = &pickList{"project", "a project", []spec.Kind{spec.KindIdentity},
		func(s *surroundings, r *models.Resource) bool { return isWorkable(r, s.policy) }}
	sourceList = &pickList{"source", "a server or volume", []spec.Kind{spec.KindServer, spec.KindVolume},
		func(_ *surroundings, r *models.Resource) bool { return takesSnapshot(r) }}
	openableList = &pickList{"for", "an identity, database or bucket", []spec.Kind{spec.KindIdentity, spec.KindDatabase, spec.KindBucket},
		func(_ *surroundings, r *models.Resource) bool { return opensWithCredential(r) }}
)

// formLists has all that each kind's form reads, besides projectList.
var formLists = map[spec.Kind][]*pickList{
	spec.KindAddress:       {serverList},
	spec.KindCredential:    {openableList},
	spec.KindDatabase:      {networkList},
	spec.KindEndpoint:      {targetList},
	spec.KindEnvironment:   {imageList},
	spec.KindNetwork:       {networkList},
	spec.KindPool:          {imageList, networkList, spreadList, groupList, usableList},
	spec.KindSecurityGroup: {groupList, networkList},
	spec.KindServer:        {imageList, networkList, spreadList, groupList, usableList, volumeList},
	spec.KindSnapshot:      {sourceList},
	spec.KindVolume:        {imageList, snapshotList},
}

func listOf(kind spec.Kind) *pickList {
	return &pickList{string(kind), "a " + noun(kind), []spec.Kind{kind}, (*surroundings).canLink}
}

// canLink is true for what is in the form's project and region, but for a pool's servers, which come and go.
func (s *surroundings) canLink(r *models.Resource) bool {
	inReach := cmp.Or(r.Region, s.cloud.DefaultRegion()) == s.region || r.Kind == spec.KindBucket // which any region can reach
	return !r.Doomed && r.Identity == s.project && r.Cloud == s.cloud.Name && inReach && !isReplica(r)
}

// A list has this many of each kind at most, out of the first mostPages pages of that size.
const (
	mostListed = 100
	mostPages  = 5
)

// load reads the start of each list, narrowed by its Find field. Where that may not be all, it adds those of the names.
func (s *surroundings) load(lists []*pickList, f *form, names []string) error {
	for _, list := range lists {
		for _, kind := range list.kinds {
			if err := s.loadStart(list, kind, f.sought(list)); err != nil {
				return err
			}
		}
	}
	partial := slices.DeleteFunc(slices.Clone(lists), func(list *pickList) bool { return !s.partial(f, list) })
	if len(partial) == 0 {
		return nil
	}
	named, err := s.db.ResourcesNamed(s.team.ID, slices.DeleteFunc(names, func(name string) bool { return spec.CheckName(name) != nil }))
	for _, list := range partial {
		for _, r := range named {
			listed := slices.ContainsFunc(s.owned[list], func(other *models.Resource) bool { return other.ID == r.ID })
			if !listed && slices.Contains(list.kinds, r.Kind) && list.takes(s, r) {
				s.owned[list] = append(s.owned[list], r)
			}
		}
		slices.SortFunc(s.owned[list], func(a, b *models.Resource) int {
			return cmp.Or(slices.Index(list.kinds, a.Kind)-slices.Index(list.kinds, b.Kind), cmp.Compare(a.Name, b.Name))
		})
	}
	return err
}

func (s *surroundings) loadStart(list *pickList, kind spec.Kind, query string) error {
	var taken []*models.Resource
	filter := models.ResourceFilter{Kind: kind, Query: query, Paging: models.Paging{Limit: mostListed}}
	for range mostPages {
		page, err := s.db.Resources(s.team.ID, filter)
		if err != nil {
			return err
		}
		taken = append(taken, slices.DeleteFunc(page.Items, func(r *models.Resource) bool { return !list.takes(s, r) })...)
		// Half a list will do, so that a few misfits cost no second page.
		if filter.Cursor = page.Next; page.Next == "" || len(taken) >= mostListed/2 {
			break
		}
	}
	s.cut[list] = s.cut[list] || filter.Cursor != "" || len(taken) > mostListed
	s.owned[list] = append(s.owned[list], taken[:min(len(taken), mostListed)]...)
	return nil
}

// partial reports whether the team may have more for a list than was read.
func (s *surroundings) partial(f *form, list *pickList) bool {
	return s.cut[list] || f.sought(list) != ""
}
