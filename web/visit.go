package web

import (
	"bytes"
	"context"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

// visit is one request for a page.
type visit struct {
	*gin.Context
	frame
	ctx context.Context
	db  models.Reader
}

// handler answers a visit. An error that it returns is shown as a page: in its own words if it is
// models.Public, and else as an apology.
type handler func(*visit) error

// public serves a page that anyone may see.
func (s *site) public(handle handler) gin.HandlerFunc {
	return func(c *gin.Context) {
		v := newVisit(c, s.Store.Now())
		v.db = s.Store.Read(v.ctx)
		err := v.loadFrame()
		if err == nil {
			err = handle(v)
		}
		if err == nil || v.ctx.Err() != nil {
			return
		}
		if models.Public(err) == nil {
			// The route, since the path may hold a secret.
			s.Log.ErrorContext(v.ctx, "page failed", "route", c.FullPath(), "error", err)
		}
		v.showError(err)
	}
}

// signedIn serves a page that needs an actor, and sends strangers to sign in.
func (s *site) signedIn(handle handler) gin.HandlerFunc {
	return s.public(func(v *visit) error {
		if !v.known {
			return v.redirect("/sign-in?next=" + url.QueryEscape(v.source))
		}
		return handle(v)
	})
}

// inTeam serves a page of the route's :team to those who have at least this role in it.
func (s *site) inTeam(role models.Role, handle handler) gin.HandlerFunc {
	return s.signedIn(enteringTeam(role, handle))
}

func enteringTeam(role models.Role, handle handler) handler {
	return func(v *visit) error {
		team, err := v.db.Team(v.actor, v.Param("team"), role)
		if err != nil {
			return err
		}
		v.enter(team)
		return handle(v)
	}
}

// asAdmin serves a page to admins of the portal.
func (s *site) asAdmin(handle handler) gin.HandlerFunc {
	return s.signedIn(func(v *visit) error {
		if err := v.actor.MustBeAdmin(); err != nil {
			return err
		}
		return handle(v)
	})
}

func newVisit(c *gin.Context, now time.Time) *visit {
	v := &visit{Context: c, ctx: withNow(c.Request.Context(), now)}
	v.actor, v.known = models.ActorFrom(v.ctx)
	v.source = c.Request.URL.RequestURI()
	v.place = c.Request.URL.Path
	return v
}

// show answers with a page that has the side bar.
func (v *visit) show(status int, title string, body templ.Component) error {
	v.loadNews()
	return v.render(status, sideLayout(v.frame, title, body))
}

// showCentred answers with a page that is one card, for those who have not signed in.
func (v *visit) showCentred(status int, title string, body templ.Component) error {
	return v.render(status, centredLayout(v.frame, title, body))
}

func (v *visit) render(status int, page templ.Component) error {
	return writePage(v.ctx, v.Writer, v.Request, status, page)
}

func writePage(ctx context.Context, w http.ResponseWriter, r *http.Request, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(ctx, &html); err != nil {
		return err
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", models.OutageRetryAfter)
	}
	body := compressed(w.Header(), r, html.Bytes())
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only when the visitor has left
	return nil
}

// redirect sends the visitor on to a route.
func (v *visit) redirect(route string) error {
	v.Redirect(http.StatusSeeOther, address.Path(v.ctx, route))
	return nil
}

// posted reads the form that was sent.
func (v *visit) posted() (*form, error) {
	const mostBytes = 1 << 20
	v.Request.Body = http.MaxBytesReader(v.Writer, v.Request.Body, mostBytes)
	err := parseForm(v.Request, mostBytes)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, models.Errorf(models.CodeTooLarge, "The form holds more than 1 MiB. Go back and shorten it.")
	} else if err != nil {
		return nil, models.Errorf(models.CodeInvalid, "The form could not be read. Go back and send it again.")
	}
	return newForm(v.Request.PostForm), nil
}

func (v *visit) download(name, contentType string, content []byte) {
	v.Header("Cache-Control", "no-store")
	v.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	v.Data(http.StatusOK, contentType, content)
}

const rowsPerPage = 50

func (v *visit) paging() models.Paging {
	return models.Paging{Limit: rowsPerPage, Cursor: v.Query("cursor")}
}
