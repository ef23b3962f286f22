package models_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestTheAuditLogIsFiltered(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "shop")
		emit := func(address string, event models.Event) {
			store.Clock.Step(24 * time.Hour)
			if err := store.Write(models.WithAddress(t.Context(), address), func(tx *models.Tx) error { tx.Emit(event); return nil }); err != nil {
				t.Fatal(err)
			}
		}
		emit("192.0.2.1", models.Event{Type: "user.signed_in", Actor: "ada", State: "a", Message: "Signed in"})
		emit("2001:db8::1", models.Event{Type: "request.accepted", Actor: "token:CI", TeamID: team.ID, State: "b", Message: "Create 100% of Web"})
		emit("192.0.2.1", models.Event{Type: "request.failed", TeamID: team.ID, State: "c", Resource: "web"})
		emit("192.0.2.1", models.Event{Type: models.EventObjectChanged, TeamID: team.ID, State: "d"})
		for filter, want := range map[models.AuditFilter]string{
			{}: "cba", {Actor: "Ada "}: "a", {Actor: "token:CI"}: "b", {Actor: "system"}: "c", {Team: "shop"}: "cb", {Team: models.NoTeam}: "a",
			{Type: "request"}: "cb", {Type: "request.failed"}: "c", {Type: "req"}: "", {Query: "web"}: "cb", {Query: "%"}: "b",
			{Address: "::ffff:192.0.2.1"}: "a", {Address: "2001:DB8:0::1"}: "b",
			{From: "2030-01-03", To: "2030-01-03"}: "b", {From: "2030-01-03T14:00:01+02:00"}: "c", {To: "2030-01-03T12:00:00Z"}: "a",
			{From: "2030-01-02"}: "cba", {Type: "user"}: "a", {Type: "user.*", To: "2030-01-09"}: "a",
		} {
			var got strings.Builder
			for paging := (models.Paging{Limit: 2}); ; {
				page, err := store.Read(t.Context()).Audit(models.System, filter, paging)
				if err != nil {
					t.Fatal(err)
				}
				for _, entry := range page.Items {
					got.WriteString(entry.State)
				}
				if paging.Cursor = page.Next; page.Next == "" {
					break
				}
			}
			if got.String() != want {
				t.Errorf("%+v selects %q, want %q", filter, &got, want)
			}
		}
	})
}

func TestAnAdminsAddressIsNotTakenForTheAskers(t *testing.T) {
	store := storetest.SQLite(t)
	ctx := models.WithActor(models.WithAddress(t.Context(), "192.0.2.1"), models.Actor{Name: "ada", Admin: true})
	if err := store.Write(ctx, func(tx *models.Tx) error {
		tx.Emit(models.Event{Type: models.EventApproved, Actor: "ada", RequestID: "1"})
		tx.Emit(models.Event{Type: "resource.locked", Actor: "bo", RequestID: "1"})
		tx.Emit(models.Event{Type: "user.signed_in", Actor: "cy"}) // in the same browser
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	page, err := store.Read(ctx).Audit(models.System, models.AuditFilter{Address: "192.0.2.1"}, models.Paging{})
	if err != nil || len(page.Items) != 2 || page.Items[0].Actor != "cy" || page.Items[1].Actor != "ada" {
		t.Errorf("got %+v, %v", page.Items, err)
	}
}
