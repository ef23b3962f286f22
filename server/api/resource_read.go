package api

import (
	"context"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type resourcePath struct {
	Name string `path:"name"`
}

type taggedResource struct {
	ETag string `header:"ETag" doc:"For If-Match. It changes with each edit, and not with progress"`
	Body resourceView
}

func (a *api) getResource(ctx context.Context, c *call, in *resourcePath) (out *taggedResource, err error) {
	err = a.Store.Snapshot(ctx, func(db models.Reader) error {
		resource, _, err := db.ResourceOrAwaited(c.team.ID, in.Name)
		if err != nil {
			return err
		}
		view, err := a.resourceViewer(db, c, resource)
		if err != nil {
			return err
		}
		out = &taggedResource{resource.ETag(), view(resource)}
		return nil
	})
	return out, err
}

type resourceFilter struct {
	Kind   spec.Kind `query:"kind"`
	States []string  `query:"state,explode" doc:"Any of these states, repeated or with commas between them"`
	Labels []string  `query:"label,explode" doc:"Each is key or key=value, and all must match"`
	Query  string    `query:"q" doc:"Words that must all be in the name, description, labels, outputs or cloud IDs"`
	Parent string    `query:"parent" doc:"The name of the resource whose children they are"`
	Paging
}

func (in *resourceFilter) parse() (models.ResourceFilter, error) {
	filter := models.ResourceFilter{Kind: in.Kind, Labels: in.Labels, Query: in.Query, Parent: in.Parent, Paging: models.Paging(in.Paging)}
	var faults models.Faults
	checkChoice(&faults, "kind", in.Kind, spec.Kinds())
	for word := range strings.FieldsFuncSeq(strings.Join(in.States, ","), func(r rune) bool { return r == ',' }) {
		state := models.ResourceState(word)
		checkChoice(&faults, "state", state, models.ResourceStates)
		filter.States = append(filter.States, state)
	}
	checkLabels(&faults, in.Labels)
	return filter, faults.Err()
}

func checkLabels(faults *models.Faults, labels []string) {
	for _, label := range labels {
		if key, _, _ := strings.Cut(label, "="); key == "" || strings.ContainsAny(key, ":, ") {
			faults.Add("label", "must be key or key=value; repeat the parameter to ask for several")
		}
	}
}

func (a *api) listResources(ctx context.Context, c *call, in *resourceFilter) (out *answer[list[resourceView]], err error) {
	filter, err := in.parse()
	if err != nil {
		return nil, err
	}
	err = a.Store.Snapshot(ctx, func(db models.Reader) error {
		page, err := db.Resources(c.team.ID, filter)
		if err != nil {
			return err
		}
		view, err := a.resourceViewer(db, c, page.Items...)
		if err != nil {
			return err
		}
		out = listOf(page, view)
		return nil
	})
	return out, err
}
