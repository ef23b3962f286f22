package live

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestLosingOnesStandingClosesOnesSockets(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		r := newRig(t, store)
		ann := r.Member(t, r.red, "ann", models.Owner)
		r.Member(t, r.red, "bo", models.Viewer)
		var token string
		r.MustWrite(t, func(tx *models.Tx) (err error) {
			if _, err = tx.SetAdmin(models.System, "bo", true); err == nil {
				_, token, err = tx.CreateToken(ann, r.red, "ci", models.Viewer, "")
			}
			return err
		})
		anns, bos := cookie(r.SignIn(t, "ann")), cookie(r.SignIn(t, "bo"))
		disabled := []client{r.dial(t, "team=red", anns), r.dial(t, "", anns), r.dial(t, "", bearer(token))}
		demoted, stays := []client{r.dial(t, "team=blue", bos), r.dial(t, "", bos)}, r.dial(t, "team=red", bos)

		r.MustWrite(t, func(tx *models.Tx) error { _, err := tx.SetAdmin(models.System, "bo", false); return err })
		r.MustWrite(t, func(tx *models.Tx) error { _, err := tx.DisableUser(models.System, "ann"); return err })
		for _, c := range append(disabled, demoted...) {
			c.wantClosed(t, 4401)
		}
		if event, err := stays.next(); err != nil || event.Type != "token.suspended" {
			t.Errorf("a member heard %+v, %v", event, err)
		}
	})
}
