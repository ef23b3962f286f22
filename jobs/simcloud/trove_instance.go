package simcloud

import (
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	databaseBuild    = "BUILD"
	databaseActive   = "ACTIVE"
	databaseResize   = "RESIZE"
	databaseShutdown = "SHUTDOWN"
	databaseError    = "ERROR"
)

// A database is what Trove calls an instance. Its server and volume would be in Trove's own project,
// so only its port is simulated.
type database struct {
	ID, Project, Name, Flavor string
	Zone, Network, Subnet     string
	Port                      string
	Address                   netip.Addr // once it has been up
	Size, NewSize             int
	Status                    string
	Fault                     string // the last thing that went wrong; it is never cleared
	Created, Updated          time.Time
	Schemas                   []string
	Users                     map[string]databaseUser
}

func (d *database) key() string   { return d.ID }
func (d *database) terms() []term { return []term{{"project", d.Project}} }

func (d *database) charge() (string, amounts) {
	return d.Project, amounts{databaseCount: 1, databaseGB: max(d.Size, d.NewSize)}
}

// summary names no zone, and neither does the full view.
func (d *database) summary(*call) object {
	view := object{
		"id": d.ID, "name": d.Name, "status": d.Status, "operating_status": "", "region": regionOne, "access": object{},
		"flavor": object{"id": d.Flavor}, "volume": object{"size": d.Size}, "datastore": object{"type": datastoreName, "version": datastoreVersion},
	}
	if d.Status == databaseActive {
		view["operating_status"] = "HEALTHY"
	}
	if d.Address.IsValid() {
		view["access"], view["ip"] = object{"is_public": false}, []netip.Addr{d.Address}
		view["addresses"] = []object{{"address": d.Address, "type": "private", "network": d.Network}}
	}
	return view
}

func (d *database) view(c *call) object {
	view := d.summary(c)
	view["created"], view["updated"] = stamp(d.Created, seconds), stamp(d.Updated, seconds)
	if d.Fault != "" {
		view["fault"] = object{"message": d.Fault, "created": stamp(d.Updated, seconds), "details": nil}
	}
	if c.admin {
		view["tenant_id"] = d.Project
	}
	return view
}

type databaseHandler func(*call, *database) (any, error)

func (s *state) onDatabase(handle databaseHandler) handler {
	return func(c *call) (any, error) {
		d, ok := s.databases.get(c.PathValue("id"))
		if !ok || !c.reaches(d.Project) {
			return nil, notFound("Resource %s cannot be found.", c.PathValue("id"))
		}
		return handle(c, d)
	}
}

// whenReady guards a call that needs the guest agent, and saves what it changed.
func (s *state) whenReady(handle databaseHandler) handler {
	return s.onDatabase(func(c *call, d *database) (any, error) {
		if d.Status != databaseActive {
			return nil, refuse(http.StatusUnprocessableEntity, "Instance %s is not ready.", d.ID)
		}
		if c.Method != http.MethodGet {
			defer s.databases.put(d)
		}
		return handle(c, d)
	})
}

func (s *state) listDatabases(view func(*database, *call) object) handler {
	return func(c *call) (any, error) {
		return trovePage(c, "instances", "id", mapped(s.databases.where("project", c.project), func(d *database) object { return view(d, c) })), nil
	}
}

// listAllDatabases has no pages. Trove's also holds deleted instances, unless it is asked for deleted=false.
func (s *state) listAllDatabases(c *call) (any, error) {
	if !c.admin {
		return nil, refuse(http.StatusUnauthorized, "User does not have admin privileges.")
	}
	rows := slices.DeleteFunc(s.databases.sorted(), func(d *database) bool { return c.differs("project_id", d.Project) || c.flag("deleted") })
	return object{"instances": mapped(rows, func(d *database) object { return d.view(c) })}, nil
}

// trovePage cuts a page from views that are in the order of a field. No list of Trove has filters.
func trovePage(c *call, plural, field string, views []object) object {
	size := 20
	if limit, _ := strconv.Atoi(c.query.Get("limit")); limit > 0 {
		size = min(size, limit)
	}
	views = slices.DeleteFunc(views, func(view object) bool { return view[field].(string) <= c.query.Get("marker") })
	body := object{plural: views[:min(size, len(views))]}
	if len(views) > size {
		c.query.Set("marker", views[size-1][field].(string))
		// As in Trove, the link says https whatever is served.
		_, host, _ := strings.Cut(c.origin, "://")
		body["links"] = []object{link("next", "https://"+host+c.URL.Path+"?"+c.query.Encode())}
	}
	return body
}
