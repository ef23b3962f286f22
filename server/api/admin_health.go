package api

import (
	"cmp"
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

type healthView struct {
	WindowSeconds float64           `json:"window_seconds" doc:"How far back calls are counted. They are those of the process that answers"`
	Clouds        []cloudHealthView `json:"clouds"`
	Portal        laneView          `json:"portal_lane" doc:"The jobs that call no cloud"`
}

type cloudHealthView struct {
	Name     string              `json:"name"`
	Paused   bool                `json:"paused"`
	Services []serviceHealthView `json:"services"`
}

type serviceHealthView struct {
	Name      string           `json:"name" example:"compute" doc:"Keystone is identity"`
	Condition models.Condition `json:"condition" enum:"healthy,degraded,slow,failing"`
	Problem   *string          `json:"problem" doc:"The last error, or else why the last refresh failed"`
	Calls     int              `json:"calls"`
	Errors    int              `json:"errors" doc:"Timeouts, hang-ups, 429s and 5xx. A refusal is not an error"`
	ErrorRate float64          `json:"error_rate" doc:"From 0 to 1"`
	Median    float64          `json:"median_seconds"`
	P95       float64          `json:"p95_seconds"`
	Open      int              `json:"unanswered_calls"`
	Lane      laneView         `json:"lane"`
}

type laneView struct {
	Waiting int     `json:"waiting" doc:"Jobs that have no worker yet"`
	Running int     `json:"running"`
	Oldest  float64 `json:"oldest_seconds" doc:"The age of the oldest of either; 0 if there are none"`
}

func (a *api) getHealth(ctx context.Context, _ *call, _ *struct{}) (*answer[healthView], error) {
	health, err := a.Store.Read(ctx).Health(a.Monitor)
	if err != nil {
		return nil, err
	}
	now := a.Store.Now()
	viewService := func(s models.ServiceHealth) serviceHealthView {
		return serviceHealthView{
			cmp.Or(string(s.Service), "identity"), s.Condition(), orNull(cmp.Or(s.LastError, s.Problem)),
			s.Calls, s.Errors, s.ErrorRate(), s.Median.Seconds(), s.P95.Seconds(), s.Open, viewLane(s.Lane, now),
		}
	}
	clouds := viewsOf(health.Clouds, func(c models.CloudHealth) cloudHealthView {
		return cloudHealthView{c.Name, c.PausedAt != nil, viewsOf(c.Services, viewService)}
	})
	return &answer[healthView]{healthView{infra.CallWindow.Seconds(), clouds, viewLane(health.Portal, now)}}, nil
}

func viewLane(lane models.Lane, now time.Time) laneView {
	return laneView{lane.Waiting, lane.Running, max(0, now.Sub(*cmp.Or(lane.Oldest, &now))).Seconds()}
}
