package api

import (
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// resourceView can be applied again, as long as orderfile.ReadOnly lists what it adds.
type resourceView struct {
	Name        string            `json:"name"`
	Kind        spec.Kind         `json:"kind"`
	Spec        spec.Spec         `json:"spec"`
	Description string            `json:"description"`
	Labels      map[string]string `json:"labels"`
	Cloud       string            `json:"cloud"`
	Region      *string           `json:"region" doc:"Null if it was asked for before the cloud had told its regions: it is the default one"`
	Identity    *string           `json:"identity" doc:"The identity whose project it is in; null for the portal's own"`
	Import      *string           `json:"import" doc:"The cloud ID of what it was adopted from; null if Slipway made it"`
	ExpiresAt   *time.Time        `json:"expires_at" doc:"When its lease ends, or its parent's; null for never"`
	Locked      bool              `json:"locked"`

	ID          string               `json:"id"`
	Team        string               `json:"team"`
	Owner       string               `json:"owner"`
	Parent      *string              `json:"parent" doc:"The resource that has made it, a pool or an environment, and that alone changes and deletes it"`
	CreatedAt   time.Time            `json:"created_at"`
	Generation  int                  `json:"generation" doc:"Counts the changes of what is wanted in the cloud"`
	State       models.ResourceState `json:"state"`
	Waiting     *waitView            `json:"waiting"`
	Error       *failureView         `json:"error"`
	Drift       []string             `json:"drift" doc:"How the cloud is known to differ from the spec, a sentence for each object"`
	Placement   *placementView       `json:"placement" doc:"Null unless it waited for its first consumer, and has been made"`
	Upgrade     *string              `json:"upgrade" doc:"For an environment, the catalog's version of its blueprint, if that is not the one that it has"`
	Lease       *leaseView           `json:"lease" doc:"Null if it never expires"`
	Lock        *lockView            `json:"lock"`
	Outputs     outputs              `json:"outputs"`
	LastRequest string               `json:"last_request" doc:"The ID of the request that last worked on it"`
	HeldRequest *string              `json:"held_request" doc:"The ID of a request that is to make or change it, and waits for approval or quota"`
	Objects     []objectView         `json:"objects"`
}

type placementView struct {
	Consumer *string   `json:"consumer" doc:"The server that decided; null if it was made before its spec said to wait"`
	Zone     *string   `json:"zone" doc:"Null for a bucket"`
	Region   string    `json:"region"`
	At       time.Time `json:"at"`
}

type objectView struct {
	Key   string     `json:"key"`
	Type  infra.Type `json:"type"`
	ID    *string    `json:"id" doc:"Its ID in the cloud, once it has one"`
	State string     `json:"state"`
}

// resourceViewer reads the objects of resources, and returns what shows each as the caller may see it.
func (a *api) resourceViewer(db models.Reader, c *call, resources ...*models.Resource) (func(*models.Resource) resourceView, error) {
	objects, err := db.Objects(viewsOf(resources, func(r *models.Resource) string { return r.ID })...)
	if err != nil {
		return nil, err
	}
	byResource := map[string][]*models.Object{}
	for _, object := range objects {
		byResource[object.ResourceID] = append(byResource[object.ResourceID], object)
	}
	ailing, err := db.DriftOfParts(resources...)
	if err != nil {
		return nil, err
	}
	holders, err := db.Leaseholders(resources...)
	if err != nil {
		return nil, err
	}
	held, err := db.HeldRequestsFor(c.team.ID, viewsOf(resources, func(r *models.Resource) string { return r.Name }))
	if err != nil {
		return nil, err
	}
	return func(r *models.Resource) resourceView {
		view := resourceView{
			Name: r.Name, Kind: r.Kind, Spec: spec.Redacted(r.Spec), Description: r.Description, Labels: orEmpty(r.Labels),
			Cloud: r.Cloud, Region: orNull(r.Region), Identity: orNull(r.Identity), Import: orNull(r.Import),
			ID: r.ID, Team: c.team.Name, Owner: r.Owner, Parent: orNull(r.Parent), CreatedAt: r.CreatedAt.UTC(), Generation: r.Generation,
			State: r.State, Waiting: viewWait(r.Waiting), Error: viewFailure(r.Failure), Outputs: outputsOf(r),
			Upgrade: orNull(a.Intake.Upgrade(r.Spec)), HeldRequest: orNull(held[r.Name]),
			Drift: append(models.DriftOf(byResource[r.ID]), ailing[r.ID]...), LastRequest: r.LastRequestID, Objects: viewsOf(byResource[r.ID], viewObject),
		}
		view.showLease(holders[r.ID])
		if p := r.Placement; p != nil {
			view.Placement = &placementView{orNull(p.Consumer), orNull(p.Zone), p.Region, p.At.UTC()}
		}
		if c.actor.Can(r.TeamID, models.Member) {
			view.Spec = r.Spec
		}
		return view
	}, nil
}

func viewObject(o *models.Object) objectView {
	return objectView{o.Key(), o.Type, orNull(o.CloudID), o.Status()}
}
