package reach

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Origin is where someone connects from.
type Origin struct {
	Address netip.Addr
	// Given is set if they have said so, and not if it is only where their call came from.
	Given bool
}

// OriginOf takes the address that someone has given or, if none, the one that their call came from.
func OriginOf(given, caller string) (Origin, error) {
	if given = strings.TrimSpace(given); given == "" {
		address, _ := netip.ParseAddr(caller) // one that is unknown is not Sure
		return Origin{Address: address}, nil
	}
	address, err := netip.ParseAddr(given)
	if err != nil || !address.Is4() || !address.IsGlobalUnicast() {
		return Origin{}, models.Invalid("from", "%q is not an IPv4 address that a server could see, such as 203.0.113.7", infra.Clip(given))
	}
	return Origin{address, true}, nil
}

var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

// Sure reports whether the cloud would see this address.
func (o Origin) Sure() bool {
	return o.Given || o.Address.Is4() && o.Address.IsGlobalUnicast() && !o.Address.IsPrivate() && !carrierNAT.Contains(o.Address)
}

// Evidence is all that a diagnosis goes by.
type Evidence struct {
	Server, Network *models.Resource
	Groups          []*models.Resource
	// Address is the one that is to lead to the server, or nil.
	Address *models.Resource
	// Objects has the rows of all those.
	Objects []*models.Object
	// Shared names the groups that something else uses too, and SpareName is free for a new one.
	Shared    []string
	SpareName string
	From      Origin
	Now       time.Time
	// Keys are the SSH keys that the person has saved.
	Keys []*models.SSHKey
	Log  ConsoleLog
}

// Gather reads the evidence on a server, for a member of its team.
func Gather(db models.Reader, actor models.Actor, server *models.Resource, from Origin) (e Evidence, err error) {
	s, ok := server.Spec.(*spec.Server)
	if !ok {
		return e, models.Errorf(models.CodeNotFound, "%s is %s, and only a server has a diagnosis.", server.Name, server.Kind.WithArticle())
	}
	e = Evidence{Server: server, From: from, Now: db.Time()}
	if e.Network, err = db.Resource(server.TeamID, s.Network); err != nil {
		return e, err
	}
	if e.Groups, err = db.ResourcesNamed(server.TeamID, s.SecurityGroups); err != nil {
		return e, err
	}
	ids := []string{server.ID, e.Network.ID}
	users, err := db.Dependants(server.ID)
	if err != nil {
		return e, err
	}
	if i := slices.IndexFunc(users, func(r *models.Resource) bool { return r.Kind == spec.KindAddress }); i >= 0 {
		e.Address, ids = users[i], append(ids, users[i].ID)
	}
	for _, group := range e.Groups {
		users, err := db.Dependants(group.ID)
		if err != nil {
			return e, err
		}
		if slices.ContainsFunc(users, func(r *models.Resource) bool { return !isKin(server, r) }) {
			e.Shared = append(e.Shared, group.Name)
		}
		ids = append(ids, group.ID)
	}
	if e.Objects, err = db.Objects(ids...); err != nil {
		return e, err
	}
	if e.SpareName, err = spareName(db, server); err != nil {
		return e, err
	}
	if e.Keys, err = db.SSHKeys(actor.ID); err != nil {
		return e, err
	}
	e.Log, err = LatestLog(db, actor, server)
	return e, err
}

// isKin reports whether other is the server itself, its parent, or another child of that.
func isKin(server, other *models.Resource) bool {
	return other.ID == server.ID || server.ParentID != "" && (other.ID == server.ParentID || other.ParentID == server.ParentID)
}

func spareName(db models.Reader, server *models.Resource) (string, error) {
	const longest = 54 // which leaves room for the rest
	stem := strings.TrimRight(server.Name[:min(len(server.Name), longest)], "-") + "-ssh"
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		if taken, err := db.ResourcesNamed(server.TeamID, []string{name}); err != nil || len(taken) == 0 {
			return name, err
		}
	}
}

func (e *Evidence) spec() spec.Server { return specOf[spec.Server](e.Server) }

// specOf returns a copy.
func specOf[S any](r *models.Resource) (s S) {
	if stored, ok := any(r.Spec).(*S); ok {
		s = *stored
	}
	return s
}

// damaged returns the first of a resource's objects of these keys that has drifted or failed, in words.
func (e *Evidence) damaged(r *models.Resource, keys ...string) string {
	for _, o := range e.Objects {
		switch {
		case o.ResourceID != r.ID || !o.Wanted || !slices.Contains(keys, o.Key()):
		case o.Drift() != "":
			return o.Drift()
		case o.Failure != nil && !o.Serves():
			return o.Failure.Message
		}
	}
	return ""
}
