package api

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

type sampleView struct {
	Time        time.Time `json:"time"`
	Connections *int      `json:"connections" doc:"The active connections of all the pool's endpoints; null if statistics were missing"`
	Problem     *string   `json:"problem" doc:"Why they were missing"`
	Recommended *int      `json:"recommended" doc:"The size that this load alone called for"`
	Replicas    int       `json:"replicas" doc:"The size that the pool was then to have"`
	Ready       int       `json:"ready" doc:"How many of its servers were ready"`
}

func (a *api) listSamples(ctx context.Context, c *call, in *resourcePath) (*answer[list[sampleView]], error) {
	db := a.Store.Read(ctx)
	resource, err := db.Resource(c.team.ID, in.Name)
	if err != nil {
		return nil, err
	}
	samples, err := db.Samples(resource.ID, models.SampleLife)
	return listOf(models.Page[models.Sample]{Items: samples}, viewSample), err
}

func viewSample(s models.Sample) sampleView {
	view := sampleView{Time: s.TakenAt.UTC(), Problem: orNull(s.Problem), Replicas: s.Replicas, Ready: s.Ready}
	if s.Problem == "" {
		view.Connections, view.Recommended = &s.Connections, &s.Recommended
	}
	return view
}
