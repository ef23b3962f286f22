package intake

import (
	"cmp"
	"errors"
	"fmt"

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

func (in *Intake) planner(actor models.Actor, team *models.Team, order Order) *planner {
	return &planner{actor: actor, team: team, order: order, options: in.options, shelf: in.shelf}
}

// plan gathers the resources that the order touches, matches them with their rows, and checks the whole.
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
	return runSteps(
		p.enterOrder, p.enterBootVolumes, p.enterParts, p.settleLeases, p.enterWoken, p.house, p.checkImports,
		p.enterCascade, p.enterReleased, p.enterFollowers, p.enterRelinked, p.enterRevoked, p.checkAdminsOnly,
		p.matchRows, p.checkWhole,
	)
}

// runSteps stops at the first step that fails.
func runSteps(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) enterFollowers() error {
	for _, resource := range p.followers {
		p.stored[resource.Name] = resource
		p.enter(following(resource))
	}
	return nil
}

// matchRows builds the graph. What is built on a replaced object is rebuilt with it, so each round may add entries.
func (p *planner) matchRows() (err error) {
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
			return nil
		}
		for _, resource := range uprooted {
			if p.reprieves {
				p.enter(following(resource))
			} else {
				p.enter(takenAlong(resource))
			}
		}
	}
}

// checkWhole makes the checks that need the finished graph.
func (p *planner) checkWhole() error {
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
