package auth_test

import (
	"context"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
	"github.com/slipway-portal/slipway/server/auth"
)

func TestATokensUseIsStoredOnceAMinute(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		a, team, start := auth.New(store.Store, auth.Options{}), store.Team(t, "red"), store.Now()
		token, secret := store.Token(t, team, models.Viewer)
		stopping, stop := context.WithCancel(t.Context())
		stop()
		for _, tt := range []struct{ step, want time.Duration }{{0, 0}, {59 * time.Second, 0}, {time.Second, time.Minute}} {
			store.Clock.Step(tt.step)
			send(t, a, nil, "GET /api/v1/teams", headers{"Authorization": "Bearer " + secret})
			a.Run(stopping)
			stored, err := store.Read(t.Context()).Token(team.ID, token.ID)
			if err != nil || stored.UsedAt == nil || stored.UsedAt.Sub(start) != tt.want || stored.UsedFrom != "192.0.2.1" {
				t.Fatalf("want a use after %s, got %+v, %v", tt.want, stored, err)
			}
		}
	})
}
