package live

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestRefusalsBeforeTheUpgrade(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	r.Member(t, r.red, "ann", models.Viewer)
	ann := cookie(r.SignIn(t, "ann"))
	foreign := ann.Clone()
	foreign.Set("Origin", "https://other.test")
	for _, tt := range []struct {
		query  string
		header http.Header
		want   models.Code
	}{
		{"team=red", nil, models.CodeUnauthorized},
		{"team=blue", ann, models.CodeNotFound},
		{"team=green", ann, models.CodeNotFound},
		{"after=soon", ann, models.CodeInvalid},
		{"after=-1", ann, models.CodeInvalid},
		{"clouds=maybe", ann, models.CodeInvalid},
		{"team=red", foreign, models.CodeForbidden},
	} {
		_, response, err := websocket.DefaultDialer.Dial(r.url+tt.query, tt.header)
		if err == nil {
			t.Fatalf("%s was let in", tt.query)
		}
		var body struct{ Code models.Code }
		err = json.NewDecoder(response.Body).Decode(&body)
		if body.Code != tt.want || response.StatusCode != tt.want.Status() || response.Header.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s: got %d %q, %v; want %q", tt.query, response.StatusCode, body.Code, err, tt.want)
		}
		_ = response.Body.Close()
	}
}

func TestWhoSeesWhat(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		r := newRig(t, store)
		r.Member(t, r.red, "ann", models.Viewer)
		r.MustWrite(t, func(tx *models.Tx) error { _, err := tx.CreateUser("loner", false); return err })
		ann, loner := cookie(r.SignIn(t, "ann")), cookie(r.SignIn(t, "loner"))
		cases := []struct {
			query  string
			header http.Header
			want   []string
		}{
			{"", admin, []string{"portal", "blue", "cloud", "red"}},
			{"team=red", admin, []string{"red"}},
			{"", ann, []string{"red"}},
			{"team=red&clouds=true", ann, []string{"cloud", "red"}},
			{"clouds=true", loner, []string{"cloud"}},
			{"", loner, nil},
		}
		start, err := r.Read(t.Context()).LastSeq()
		if err != nil {
			t.Fatal(err)
		}
		var early, late []client
		for _, tt := range cases {
			early = append(early, r.dial(t, tt.query, tt.header))
		}
		r.MustWrite(t, func(tx *models.Tx) error {
			tx.Emit(models.Event{Type: "test", Message: "portal"})
			tx.Emit(models.Event{Type: "test", TeamID: r.blue.ID, Message: "blue"})
			tx.Emit(models.Event{Type: models.EventCloudChanged, Message: "cloud"})
			tx.Emit(models.Event{Type: "test", TeamID: r.red.ID, Message: "red"})
			return nil
		})
		for i, tt := range cases {
			late = append(late, r.dial(t, fmt.Sprintf("%s&after=%d", tt.query, start), tt.header))
			early[i].want(t, tt.want...)
			late[i].want(t, tt.want...)
		}
		go r.stop()
		for _, c := range append(early, late...) {
			c.wantClosed(t, websocket.CloseGoingAway)
		}
	})
}

func TestLosingAccessClosesTheSocketBeforeAnyLaterEvent(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		r := newRig(t, store)
		for _, query := range []string{"team=red", ""} {
			token, secret := r.Token(t, r.red, models.Viewer)
			r.Member(t, r.red, "ann", models.Viewer)
			r.Member(t, r.red, "bo", models.Viewer)
			laptop := r.SignIn(t, "bo")
			phone := cookie(r.SignIn(t, "bo"))
			for _, tt := range []struct {
				header http.Header
				end    func(*models.Tx) error
				told   []string
			}{
				{bearer(secret), func(tx *models.Tx) error { return tx.RevokeToken(models.System, r.red, token.ID) }, []string{"Revoked the token ci"}},
				{cookie(r.SignIn(t, "ann")), func(tx *models.Tx) error { return tx.RemoveMember(models.System, r.red, "ann") }, []string{"Removed ann from the team"}},
				{cookie(laptop), func(tx *models.Tx) error { return tx.SignOut(laptop) }, nil},
			} {
				c, bystander := r.dial(t, query, tt.header), r.dial(t, query, phone)
				r.emit(t, r.red, "before")
				c.want(t, "before")
				r.MustWrite(t, func(tx *models.Tx) error {
					defer tx.Emit(models.Event{Type: "test", TeamID: r.red.ID, Message: "after"})
					return tt.end(tx)
				})
				c.wantClosed(t, closeRevoked)
				bystander.want(t, "before")
				bystander.want(t, append(tt.told, "after")...)
			}
		}
	})
}

func TestANewPasswordClosesOtherBrowsersSockets(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	other := r.dial(t, "team=red", cookie(r.SignIn(t, "admin")))
	signIn, err := r.Read(t.Context()).SignIn(r.SignIn(t, "admin"))
	if err == nil {
		err = r.SetPassword(t.Context(), signIn, models.Login{}, "correct horse battery")
	}
	if err != nil {
		t.Fatal(err)
	}
	other.wantClosed(t, closeRevoked)
}

func TestAnExpiredSignInLosesItsSocket(t *testing.T) {
	r := newRig(t, storetest.SQLite(t), func(h *Hub) { h.patience.recheck = time.Millisecond })
	c := r.dial(t, "team=red", cookie(r.SignIn(t, "admin")))
	r.emit(t, r.red, "before")
	c.want(t, "before")
	r.Clock.Step(models.SignInLife)
	c.wantClosed(t, closeRevoked)
}

func TestJoiningATeamWidensAnOpenSocket(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	r.Member(t, r.red, "ann", models.Viewer)
	c := r.dial(t, "", cookie(r.SignIn(t, "ann")))
	r.emit(t, r.red, "red")
	c.want(t, "red")
	r.Member(t, r.blue, "ann", models.Viewer)
	r.emit(t, r.blue, "blue")
	c.want(t, "Added ann as viewer", "blue")
}
