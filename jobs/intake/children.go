package intake

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
)

// Fostering is how a resource's children stand, after one step.
type Fostering struct {
	// Done is set when no step is left, and Unfinished if it is even so not as its spec says.
	Done, Unfinished bool
	Failure          *models.Failure
	Waiting          models.Wait
	Outputs          map[string]string
	Scale            int
	// Changed has the IDs of the resources that have been given work.
	Changed []string
}

// Foster takes the next step with the children of a resource that a request is at work on, and with
// what follows them. The step joins that request, and is planned and checked like any order.
func (in *Intake) Foster(tx *models.Tx, parent *models.Resource) (*Fostering, error) {
	r, err := in.surroundings(tx.Reader, parent)
	if err != nil {
		return nil, err
	}
	followers, err := followersOf(tx.Reader, parent)
	if err != nil {
		return nil, err
	}
	p, err := in.planChildren(tx, parent, followers, nil)
	if err != nil {
		return refused(parent, err)
	}
	joining := p.joining(r.Children)
	brood := kinds.Of(parent.Kind).Brood(r, joining != nil)
	f := &Fostering{Done: brood.Done, Unfinished: brood.Unfinished, Outputs: brood.Outputs, Scale: brood.Scale}
	f.wait(parent, r.Children, brood.Progress, joining, tx)
	if joining != nil && !joining.newRows && joining.stored.State == models.ResourceFailed && joining.stored.LastRequestID == parent.LastRequestID {
		brood.Failed = joining.stored
	}
	if brood.Failed != nil {
		failure := *brood.Failed.Failure
		failure.Message = fmt.Sprintf("Stopped at %s: %s. %s", brood.Failed.Name, brood.Progress, failure.Message)
		f.Done, f.Failure = false, &failure
		return f, nil
	}
	if items := childItems(parent, brood); len(items)+len(brood.Resume) > 0 {
		if p, err = in.planChildren(tx, parent, append(followers, brood.Resume...), items); err != nil {
			return refused(parent, err)
		}
	} else if !p.redeclares() && (joining == nil || joining.stored.State.Busy()) {
		return f, p.releaseFollowers(tx, parent, f.Done)
	}
	for _, e := range p.entries {
		f.Changed = append(f.Changed, e.id)
	}
	return f, p.graft(tx, parent)
}

func (f *Fostering) wait(parent *models.Resource, children []kinds.Child, progress string, joining *entry, tx *models.Tx) {
	detail := fmt.Sprintf("The %s %s waits for its servers: %s.", noun(parent.Kind), parent.Name, progress)
	var worst models.Wait
	if joining != nil {
		detail, worst = fmt.Sprintf("The %s %s waits for %s to take in its new servers.", noun(parent.Kind), parent.Name, joining.Name), joining.stored.Waiting
	}
	for _, child := range children {
		worst = worst.Worse(child.Waiting)
	}
	if f.Waiting = parent.Waiting; worst.Troubled() {
		f.Waiting = worst
	} else {
		f.Waiting.Set(models.ReasonDependency, detail, tx.Now)
	}
}

// refused turns the refusal of a step, such as for an image that has been retired, into a failure.
func refused(parent *models.Resource, err error) (*Fostering, error) {
	refusal, ok := errors.AsType[*models.Error](err)
	if !ok {
		return nil, err
	}
	why := refusal.Message
	switch {
	case refusal.Code == models.CodeLimitExceeded:
		why = fmt.Sprintf("what its servers use would take the team past its %s: %s.", refusal.Faults[0].Location, refusal.Faults[0].Message)
	case len(refusal.Faults) > 0:
		why = refusal.Faults[0].Message + "."
	}
	return &Fostering{Outputs: parent.Outputs, Scale: parent.Scale, Failure: &models.Failure{
		Code: models.FailureRefused, Message: fmt.Sprintf("Cannot go on with %s: %s", parent.Name, why), Advice: "Change the spec, and apply it again.",
	}}, nil
}

func childItems(parent *models.Resource, brood kinds.Brood) (items []Item) {
	const longest, random = 63, 5
	stem := strings.TrimRight(parent.Name[:min(len(parent.Name), longest-random-1)], "-")
	for _, child := range brood.Make {
		items = append(items, Item{
			Name: stem + "-" + strings.ToLower(rand.Text()[:random]), Spec: child.Spec, Labels: child.Labels, IfNoneMatch: "*",
			Cloud: parent.Cloud, Region: parent.Region, Identity: parent.Identity, parent: parent, zones: child.Zones,
		})
	}
	for _, name := range brood.Remove {
		items = append(items, Item{Name: name, remove: true, parent: parent})
	}
	return items
}

func (in *Intake) planChildren(tx *models.Tx, parent *models.Resource, followers []*models.Resource, items []Item) (*planner, error) {
	if len(items)+len(followers) == 0 {
		return new(planner), nil
	}
	p, err := in.ownPlanner(tx, parent, models.ActionApply)
	if err != nil {
		return nil, err
	}
	p.order.Items, p.followers = items, followers
	return p, p.plan(tx.Reader)
}

// graft stores a plan as part of the requests that are waiting for the parent.
func (p *planner) graft(tx *models.Tx, parent *models.Resource) error {
	request, steps := p.newRequest(tx.Now)
	request.ID = parent.LastRequestID
	for _, change := range request.Changes {
		change.RequestID, change.Along = request.ID, true
	}
	if err := p.storeResources(tx, request); err != nil {
		return err
	}
	if err := p.storeObjects(tx); err != nil {
		return err
	}
	return tx.JoinRequests(parent.ID, request.Changes, steps)
}
