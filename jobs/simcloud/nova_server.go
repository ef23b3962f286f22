package simcloud

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	serverBuild   = "BUILD"
	serverActive  = "ACTIVE"
	serverError   = "ERROR"
	serverDeleted = "DELETED"
)

type server struct {
	ID, Project, User string
	Name, Description string
	Flavor            flavor
	Image             string      // empty if it boots from a volume
	Inherited         inheritance `json:",omitzero"`
	KeyName           string
	Zone, Group       string
	AskedZone         string
	Tags              []string
	Metadata          map[string]string
	NICs              []nic    // as asked for; the ports that it has carry its ID
	Groups            []string // for the ports that Nova makes

	Status, Task string
	Placed       bool
	Fault        string
	Change       errand `json:",omitzero"`
	Log          []loggedAction

	Created, Updated, Launched, Terminated time.Time
}

func (v *server) key() string { return v.ID }

func (v *server) terms() []term {
	terms := mapped(v.Tags, func(tag string) term { return term{"tag", tag} })
	if v.Group != "" && v.Status != serverDeleted {
		terms = append(terms, term{"group", v.Group})
	}
	if v.Placed && v.Status != serverDeleted {
		terms = append(terms, term{"zone", v.Zone})
	}
	return terms
}

func (v *server) charge() (string, amounts) {
	if v.Status == serverDeleted {
		return v.Project, nil
	}
	return v.Project, amounts{instances: 1, cores: v.Flavor.VCPUs, ram: v.Flavor.RAM}
}

// server returns the live server that a call's path names.
func (s *state) server(c *call) (*server, error) {
	v, ok := s.servers.get(c.PathValue("id"))
	if !ok || !c.reaches(v.Project) || v.Status == serverDeleted {
		return nil, notFound("Instance %s could not be found.", c.PathValue("id"))
	}
	return v, nil
}

func (s *state) showServer(c *call) (any, error) {
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	return object{"server": s.serverView(c, v)}, nil
}

func (s *state) listServers(view func(*call, *server) object) handler {
	return func(c *call) (any, error) {
		f, err := readServerFilter(c)
		if err != nil {
			return nil, err
		}
		var rows []*server
		if len(f.allTags) > 0 {
			rows = s.servers.where("tag", f.allTags[0])
		} else {
			rows = s.servers.all()
		}
		return pager[*server]{
			size: maxPage, max: maxPage, marker: novaMarker(s.servers.get),
			order: func(a, b *server) int { return cmp.Or(b.Created.Compare(a.Created), byKey(b, a)) },
		}.answer(c, "servers", slices.DeleteFunc(rows, f.rejects), func(v *server) object { return view(c, v) })
	}
}

// A serverFilter holds the filters that Nova knows at a call's microversion. It ignores any other.
type serverFilter struct {
	listed           func(project string) bool
	status           string
	name             *regexp.Regexp
	since            *time.Time
	allTags, anyTags []string
}

func readServerFilter(c *call) (f serverFilter, err error) {
	if c.flag("all_tenants") && !c.admin {
		return f, policyRefusal("os_compute_api:servers:detail:get_all_tenants")
	}
	f.listed, f.status = c.listedProjects(), strings.ToUpper(c.query.Get("status"))
	if f.name, err = regexp.Compile(c.query.Get("name")); err != nil {
		return f, badRequest("Invalid input for query parameters name. Value: %s is not a 'regex'", c.query.Get("name"))
	}
	if c.query.Has("changes-since") {
		since, err := parseTime(c.query.Get("changes-since"))
		if err != nil {
			return f, badRequest("Invalid input for query parameters changes-since. Value: %s is not a 'date-time'", c.query.Get("changes-since"))
		}
		f.since = &since
	}
	if c.minor >= 26 {
		f.allTags = strings.FieldsFunc(c.query.Get("tags"), isComma)
		f.anyTags = strings.FieldsFunc(c.query.Get("tags-any"), isComma)
	}
	return f, nil
}

func (f serverFilter) rejects(v *server) bool {
	has := func(tag string) bool { return slices.Contains(v.Tags, tag) }
	return !f.listed(v.Project) ||
		f.status != "" && v.Status != f.status ||
		f.since == nil && v.Status == serverDeleted ||
		f.since != nil && v.Updated.Truncate(time.Second).Before(*f.since) ||
		slices.ContainsFunc(f.allTags, func(tag string) bool { return !has(tag) }) ||
		len(f.anyTags) > 0 && !slices.ContainsFunc(f.anyTags, has) ||
		!f.name.MatchString(v.Name)
}
