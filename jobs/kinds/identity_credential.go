package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// credential is one that has been issued, and works.
type credential struct {
	*infra.Credential
	row     *models.Object
	readyAt time.Time
	// until is when its overlap ends. It is zero for the one that is handed out.
	until time.Time
}

// liveCredentials has the oldest first. An overlap begins when the next credential is ready, so
// that no failure or delay of a rotation can cut it short.
func liveCredentials(r Resource) (live []credential) {
	s, _ := specs[spec.Identity](r)
	for _, row := range r.Rows {
		if params, ok := row.Params.(*infra.Credential); ok && row.Serves() {
			live = append(live, credential{Credential: params, row: row, readyAt: *row.ReadyAt})
		}
	}
	slices.SortFunc(live, func(a, b credential) int { return cmp.Compare(a.Serial, b.Serial) })
	for i := 1; i < len(live); i++ {
		live[i-1].until = live[i].readyAt.Add(s.Overlap())
	}
	return live
}

// credentialObjects declares those that are still to work and, if one is called for, the next. A
// rotation is thus only a new key, and the loop makes the new before the old can go.
func credentialObjects(r Resource, needs []infra.Ref) (objects []Object) {
	roles := slices.Sorted(slices.Values(rolesOf(r)))
	next := &infra.Credential{User: r.ref("user"), Roles: roles, Serial: 1}
	revoked := revokedGrants(r, roles)
	var last *models.Object
	for _, row := range r.Rows {
		if params, ok := row.Params.(*infra.Credential); ok && params.Serial >= next.Serial {
			last, next.Serial = row, params.Serial+1
		}
	}
	// Some Keystones delete all of a user's credentials along with any of its roles, and others leave
	// them. So each credential needs every role, and none is made until the roles that are to go have gone.
	declare := func(params *infra.Credential) {
		objects = append(objects, Object{
			Key: fmt.Sprintf("credential:%d", params.Serial), Label: fmt.Sprintf("credential no. %d", params.Serial),
			Params: params, Home: r.ref(projectKey), Needs: needs, After: revoked,
		})
	}
	current := false
	for _, c := range liveCredentials(r) {
		if len(revoked) == 0 && (c.until.IsZero() || r.Now.Before(c.until)) {
			declare(c.Credential)
			current = c.Serial == next.Serial-1 && slices.Equal(c.Roles, roles)
		}
	}
	switch {
	case last != nil && last.Wanted && last.ReadyAt == nil && slices.Equal(last.Params.(*infra.Credential).Roles, roles):
		declare(last.Params.(*infra.Credential)) // nobody has it yet, so it does for a rotation too
	case !current || r.Action == models.ActionRotate:
		declare(next)
	}
	return objects
}

// revokedGrants returns those that an identity still has, for other roles than these.
func revokedGrants(r Resource, roles []string) (revoked []infra.Ref) {
	for _, row := range r.Rows {
		if grant, ok := row.Params.(*infra.Grant); ok && !slices.Contains(roles, grant.Role) {
			revoked = append(revoked, row.Ref)
		}
	}
	return revoked
}

func identityLapses(r Resource) map[*models.Object]time.Time {
	lapses := map[*models.Object]time.Time{}
	for _, c := range liveCredentials(r) {
		if !c.until.IsZero() && !c.row.Lapsed {
			lapses[c.row] = c.until
		}
	}
	return lapses
}

func identityUpkeep(r Resource) (action models.Action, at time.Time) {
	s, _ := specs[spec.Identity](r)
	live := liveCredentials(r)
	if len(live) > 0 && len(live) < spec.MaxCredentials && s.Every() > 0 {
		action, at = models.ActionRotate, live[len(live)-1].readyAt.Add(s.Every())
	}
	// A rotation that is due retires as well.
	if len(live) > 1 && (action == "" || live[0].until.Before(at) && r.Now.Before(at)) {
		return models.ActionRetire, live[0].until
	}
	return action, at
}
