package web

import (
	"errors"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/authfile"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// credentials shows a credential, downloads it or rotates it. A download is posted too, so that no link from
// elsewhere, and no browser that fetches ahead, is recorded as a read.
func (s *site) credentials(v *visit) error {
	if v.Request.Method != http.MethodPost {
		return v.redirect(resourceRoute(v.team.Name, v.Param("name")))
	}
	f, err := v.posted()
	switch {
	case err != nil:
		return err
	case f.Get("intent") == "rotate":
		return s.rotate(v, f)
	case f.Get("intent") == "show":
		return s.showSecret(v)
	case f.Get("format") == "":
		return errNoIntent
	}
	handout, err := s.Intake.Credentials(v.ctx, v.actor, v.team.Name, v.Param("name"), authfile.Format(f.Get("format")))
	if err != nil {
		return inOneSentence(err)
	}
	v.Header("Cache-Control", "no-store")
	v.Header("Content-Disposition", handout.File.Disposition())
	v.Data(http.StatusOK, handout.File.ContentType, handout.File.Content)
	return nil
}

func (s *site) showSecret(v *visit) error {
	r, err := v.db.Resource(v.team.ID, v.Param("name"))
	if err != nil {
		return err
	}
	opens := r
	if credential, ok := r.Spec.(*spec.Credential); ok {
		if opens, err = v.db.Resource(v.team.ID, credential.For); err != nil {
			return err
		}
	}
	if secretName(opens.Kind) == "" {
		return errNoIntent
	}
	handout, err := s.Intake.Credentials(v.ctx, v.actor, v.team.Name, r.Name, "")
	if err != nil {
		return err
	}
	return v.show(http.StatusOK, r.Name, secretPage(v.team.Name, r, opens, handout.Fields))
}

func (s *site) rotate(v *visit, f *form) error {
	request, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, intake.Order{
		Action: models.ActionRotate, Items: []intake.Item{{Name: v.Param("name"), IfMatch: f.etag()}},
		Idempotency: f.idempotency(v.Request.URL.Path),
	})
	if err != nil {
		return inOneSentence(err)
	}
	return v.redirect(requestRoute(request.ID))
}

// inOneSentence is for a refusal of a form that has no fields to show its faults at.
func inOneSentence(err error) error {
	if refusal, ok := errors.AsType[*models.Error](err); ok && len(refusal.Faults) > 0 {
		return models.Errorf(refusal.Code, "%s", sentence("The "+refusal.Faults[0].Location, refusal.Faults[0].Message))
	}
	return err
}

// liveCredentials lists those that work, oldest first, without their secrets.
func liveCredentials(v *visit, r *models.Resource, objects []*models.Object) (live []kinds.Credential) {
	if list := kinds.Of(r.Kind).Credentials; list != nil {
		live = list(kinds.Stored(r, objects, nowIn(v.ctx)))
	}
	for i := range live {
		live[i].Fields = nil
	}
	return live
}
