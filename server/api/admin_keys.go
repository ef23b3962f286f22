package api

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

type ringView struct {
	Keys         []keyView  `json:"keys" doc:"The staged key, the primary, and the secondaries, newest first"`
	Lacking      []string   `json:"lacking_staged_key" doc:"The host and folder of each process that the next rotation waits for"`
	NextRotation *time.Time `json:"next_rotation" doc:"Null with no schedule, and in the past while a rotation is held up"`
	Problem      *string    `json:"problem" doc:"Why the process that answers could not start again with its ring"`
}

type keyView struct {
	ID      string         `json:"id" doc:"A fingerprint, and the name of its file"`
	Role    models.KeyRole `json:"role" enum:"staged,primary,secondary"`
	Since   time.Time      `json:"since" doc:"When it got its role"`
	Sealed  int            `json:"sealed" doc:"How many stored values need it"`
	Present bool           `json:"present" doc:"Whether the process that answers has its file"`
}

func (a *api) getKeys(ctx context.Context, _ *call, _ *struct{}) (*answer[ringView], error) {
	ring, err := a.Store.Read(ctx).RingStatus(a.Monitor.RotateKeysEvery)
	if err != nil {
		return nil, err
	}
	view := ringView{Lacking: copied(ring.Lacking), NextRotation: ring.NextRotation}
	view.Keys = viewsOf(ring.Keys, func(k models.KeyStatus) keyView { return keyView{k.ID, k.Role, k.Since.UTC(), k.Sealed, k.Present} })
	if ring.Fault != nil {
		view.Problem = orNull(ring.Fault.Error())
	}
	return &answer[ringView]{view}, nil
}
