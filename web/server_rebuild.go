package web

import (
	"cmp"
	"crypto/rand"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

type rebuildView struct {
	*form
	server *serverView
	around *surroundings
	images []choice
	// losses is what the rebuild destroys, which has to be confirmed.
	losses []string
}

// rebuildServer shows what a rebuild would destroy, or submits it.
func (s *site) rebuildServer(v *visit) (err error) {
	view := rebuildView{form: newForm(nil)}
	if view.server, err = v.namedServer(); err != nil {
		return err
	}
	if isReplica(view.server.Resource) {
		return intake.OwnedByParent(view.server.Resource)
	}
	if v.Request.Method != http.MethodPost {
		view.Set("image", cmp.Or(v.Query("image"), view.server.spec.Image))
	} else if view.form, err = v.posted(); err != nil {
		return err
	}
	if v.Request.Method == http.MethodPost && !view.previewing() && !view.finding() {
		request, err := s.submitRebuild(v, view)
		if err == nil {
			return v.redirect(requestRoute(request.ID))
		}
		if !view.refuse(atImage(err)) {
			return err
		}
	}
	view.Set("key", rand.Text())
	r := view.server.Resource
	view.around, err = survey(v, location(r.Cloud, r.Region), r.Identity, s.Intake.Policy(), []*pickList{imageList}, view.form, view.server.spec.Image)
	if err != nil {
		return err
	}
	view.images = imageCards(view.around.offer, view.Get("image"))
	if view.losses, err = s.rebuildLosses(v, view); view.refusal == nil && err != nil && !view.refuse(atImage(err)) {
		return err
	}
	return v.show(view.status(), "Rebuild "+view.server.Name, rebuildPage(view))
}

// rebuildLosses also returns why the chosen image will not do. The losses are the same with any image,
// so they can be confirmed along with another choice, even if the server's own image is gone.
func (s *site) rebuildLosses(v *visit, view rebuildView) (losses []string, refusal error) {
	const mostTries = 5
	images := []string{view.Get("image"), ""}
	for _, card := range view.images[:min(len(view.images), mostTries)] {
		images = append(images, card.value)
	}
	for _, image := range images {
		_, err := s.Intake.DryRun(v.ctx, v.actor, v.team.Name, view.order(image))
		if losses = lossesIn(err); losses != nil || err == nil {
			break
		}
		refusal = cmp.Or(refusal, err)
	}
	return losses, refusal
}

func (v rebuildView) order(image string) intake.Order {
	if image == v.server.spec.Image {
		image = "" // as an environment's server must have it
	}
	return intake.Order{Action: models.ActionRebuild, Image: image, Items: []intake.Item{{Name: v.server.Name, IfMatch: v.server.ETag()}}}
}

func (s *site) submitRebuild(v *visit, view rebuildView) (*models.Request, error) {
	order := view.order(view.Get("image"))
	order.Items[0].IfMatch, order.Idempotency = view.etag(), view.idempotency(v.Request.URL.Path)
	request, err := s.submitConfirmed(v, view.form, order)
	if lossesIn(err) != nil {
		err = models.Errorf(models.CodeDestructiveChange, "A rebuild destroys something, so nothing was changed. Confirm that below to go ahead.")
	}
	return request, err
}

// atImage puts a refusal's faults at the form's only field.
func atImage(err error) error {
	refusal := models.Public(err)
	if refusal == nil {
		return err
	}
	located := &models.Error{Code: refusal.Code, Message: refusal.Message}
	for _, fault := range refusal.Faults {
		located.Faults = append(located.Faults, models.Fault{Location: "image", Message: fault.Message})
	}
	return located
}
