package intake

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// planner works out what one order means for the team's rows. It only reads; accept stores the result.
type planner struct {
	actor   models.Actor
	team    *models.Team
	order   Order
	options Options
	shelf   *shelf
	// undoes is the ID of the request that a rollback is for.
	undoes string
	// followers are declared again, whatever the order holds.
	followers []*models.Resource
	// reprieves is set when the plan only corrects one that was accepted, and so supersedes nothing.
	reprieves bool
	// retries is the ID of the request that a retry goes on with, and whose approval it inherits.
	retries string
	// held and hold are set when the order is that of a request which has been waiting. Otherwise id is its request's.
	held *models.Request
	hold *models.Hold
	id   string

	db      models.Reader
	clouds  models.Clouds
	entries []*entry
	byName  map[string]*entry
	// stored caches the team's resources by name, with nil for a name that it does not have.
	stored map[string]*models.Resource
	faults models.Faults
	graph  *graph
	// casualties holds the IDs of rows that cannot outlive another that is replaced.
	casualties []string
	// outdated lists the clouds whose catalogs lacked a name.
	outdated []*models.Cloud
	// adds is what it adds to the team's use, and demands what it asks of quotas.
	adds    models.Ledger
	demands *demands
	rivals  rivals
	// uncounted has the keys of which it adds an amount that is not known.
	uncounted []string
}

func (p *planner) plan(db models.Reader) (err error) {
	defer func() { err = p.blameEnvironments(err) }()
	p.db, p.faults = db, p.order.Faults
	p.byName, p.stored = map[string]*entry{}, map[string]*models.Resource{}
	if p.clouds, err = db.Clouds(); err != nil {
		return err
	}
	// Read again, in the transaction, for its limits and its default identity.
	if p.team, err = db.Team(models.System, p.team.Name, models.Member); err != nil {
		return err
	}
	if err := p.enterOrder(); err != nil {
		return err
	}
	if err := p.enterBootVolumes(); err != nil {
		return err
	}
	if err := p.enterParts(); err != nil {
		return err
	}
	if err := p.settleLeases(); err != nil {
		return err
	}
	if err := p.enterWoken(); err != nil {
		return err
	}
	if err := p.house(); err != nil {
		return err
	}
	if err := p.checkImports(); err != nil {
		return err
	}
	if err := p.enterCascade(); err != nil {
		return err
	}
	if err := p.enterReleased(); err != nil {
		return err
	}
	for _, resource := range p.followers {
		p.stored[resource.Name] = resource
		p.enter(following(resource))
	}
	if err := p.enterRelinked(); err != nil {
		return err
	}
	if err := p.enterRevoked(); err != nil {
		return err
	}
	if err := p.checkAdminsOnly(); err != nil {
		return err
	}
	// What is built on a replaced object is rebuilt with it, so each round may add entries.
	for {
		if err := p.enterDeferred(); err != nil {
			return err
		}
		if err := p.declare(); err != nil {
			return err
		}
		if p.graph, err = buildGraph(p); err != nil {
			return err
		}
		uprooted, err := p.graph.uprooted(p.db)
		if err != nil {
			return err
		}
		if !p.noteCasualties() && len(uprooted) == 0 {
			break
		}
		for _, resource := range uprooted {
			if p.reprieves {
				p.enter(following(resource))
			} else {
				p.enter(takenAlong(resource))
			}
		}
	}
	if err := cmp.Or(p.checkLocks(), p.checkExpired()); err != nil {
		return err
	}
	if err := p.checkAdminsOnlyKept(); err != nil {
		return err
	}
	if err := errors.Join(p.checkPublicAddresses(), p.checkFixedAddresses()); err != nil {
		return err
	}
	if err := p.checkRemade(); err != nil {
		return err
	}
	if err := p.placeInZones(); err != nil {
		return err
	}
	if err := p.checkLimits(); err != nil {
		return err
	}
	p.noteDroppedParts()
	return p.guardAgainstLoss()
}

func (p *planner) enter(e *entry) {
	p.entries = append(p.entries, e)
	if _, taken := p.byName[e.Name]; !taken {
		p.byName[e.Name] = e
	}
}

func (p *planner) enterOrder() error {
	var names []string
	for i, item := range p.order.Items {
		if !p.faults.Covers(item.locatedAt(i) + ".name") {
			names = append(names, item.Name)
		}
	}
	if err := p.load(names); err != nil {
		return err
	}
	if err := p.findAwaited(names); err != nil {
		return err
	}
	acts := slices.Contains(models.ServerActions, p.order.Action)
	for i, item := range p.order.Items {
		e := &entry{Item: item, at: item.locatedAt(i), deleting: item.remove || p.order.Action == models.ActionDelete, stored: p.stored[item.Name]}
		if err := item.checkPreconditions(cmp.Or(e.stored, p.rivals.awaited[item.Name])); err != nil {
			return err
		}
		if p.order.Action == models.ActionRepair && e.stored != nil && e.stored.Part != "" && slices.Contains(names, e.stored.Parent) {
			continue // its environment brings it along
		}
		// A delete may list a child beside its parent, as a script that deletes all that it finds does.
		e.along = item.parent != nil || p.order.Action == models.ActionDelete && e.parentName() != "" && slices.Contains(names, e.parentName())
		if p.order.Action == models.ActionApply && e.restatesChild() {
			continue
		}
		if err := p.checkOwnership(e); err != nil {
			return err
		}
		switch {
		case e.stored != nil && (e.Spec == nil && p.order.Action == models.ActionRepair || p.order.Action.Tends() || acts):
			if err := checkAction(p.order.Action, e.stored); err != nil {
				return err
			}
			e.id, e.Item, e.tended = e.stored.ID, itemOf(e.stored), p.order.Action.Tends()
			e.retried = item.retried
			if err := p.act(e); err != nil {
				return err
			}
		case e.stored != nil:
			e.id = e.stored.ID
		case p.rivals.awaited[item.Name] != nil && e.deleting: // all there is to do is to supersede its request
		case p.rivals.awaited[item.Name] != nil && p.order.Action != models.ActionApply:
			return models.NotYet(p.rivals.awaited[item.Name])
		case p.order.MustExist && p.rivals.awaited[item.Name] == nil || p.order.Action == models.ActionRepair || p.order.Action.Tends() || acts:
			return models.NoSuchResource(item.Name)
		case !e.deleting:
			e.id = p.newID(item.Name)
		}
		p.enter(e)
	}
	return nil
}

func (p *planner) guardAgainstLoss() error {
	if len(p.graph.losses) == 0 || p.order.AllowReplace {
		return nil
	}
	var faults []models.Fault
	var titles []string
	for _, loss := range p.graph.losses {
		titles = append(titles, loss.object.Title())
		faults = append(faults, models.Fault{
			Location: p.byName[loss.object.Ref.Resource()].location(""),
			Message:  fmt.Sprintf("%s would be %s, losing %s", loss.object.Title(), loss.fate, loss.holds),
		})
	}
	return &models.Error{Code: models.CodeDestructiveChange, Faults: faults, Message: fmt.Sprintf(
		"This change cannot be made in place: it would destroy %s. Nothing was changed. To go ahead, allow the replacement (allow_replace).",
		models.Enumerate(titles, 5))}
}

// load reads resources into the cache.
func (p *planner) load(names []string) error {
	var unread []string
	for _, name := range names {
		if _, read := p.stored[name]; !read {
			p.stored[name], unread = nil, append(unread, name)
		}
	}
	resources, err := p.db.ResourcesNamed(p.team.ID, unread)
	for _, resource := range resources {
		p.stored[resource.Name] = resource
	}
	return err
}
