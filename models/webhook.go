package models

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/models/infra"
)

const (
	mostWebhooks = 10
	// SecretOverlap is how long a webhook is still signed with its old secret too.
	SecretOverlap = 24 * time.Hour
)

// Webhook is a URL that a team's events are posted to. Changes to one belong in WriteTeam.
type Webhook struct {
	ID     string
	TeamID string
	Name   string
	// URL may hold a password or a key, so only its Origin is ever shown.
	URL    infra.Secret `gorm:"serializer:secret"`
	Origin string
	// Events has types, and subjects as in "request.*". With none, it gets all.
	Events    []string     `gorm:"serializer:json"`
	Secret    infra.Secret `gorm:"serializer:secret"`
	OldSecret infra.Secret `gorm:"serializer:secret"`
	RotatedAt *time.Time
	Enabled   bool
	// Problem is why the last attempt failed or it was turned off. FailingSince is the first failure since a success.
	Problem      string
	FailingSince *time.Time
	// RestUntil spares a receiver that is down or overloaded all attempts until then.
	RestUntil *time.Time
	// Keeper names the person who answers for where it leads: the last to give its URL, or to turn it on.
	Keeper    string
	CreatedBy string
	CreatedAt time.Time
}

// WebhookChange is what an owner sets. What it leaves out stays.
type WebhookChange struct {
	Name    *string   `json:"name,omitempty"`
	URL     *string   `json:"url,omitempty" doc:"Needed for a new one. It is sealed, and only its origin is shown again"`
	Events  *[]string `json:"events,omitempty" doc:"Types such as request.failed, or subjects such as resource.*; all if empty"`
	Enabled *bool     `json:"enabled,omitempty"`
}

var errNoSuchWebhook = Errorf(CodeNotFound, "The team has no such webhook.")

// Secrets returns those that it is to be signed with now.
func (w *Webhook) Secrets(now time.Time) []infra.Secret {
	if w.RotatedAt != nil && now.Before(w.RotatedAt.Add(SecretOverlap)) {
		return []infra.Secret{w.Secret, w.OldSecret}
	}
	return []infra.Secret{w.Secret}
}

// webhooks leaves the secrets sealed.
func (r Reader) webhooks() *gorm.DB { return r.db.Omit("url", "secret", "old_secret") }

// Webhooks lists a team's webhooks without their secrets, newest first. The caller authorizes.
func (r Reader) Webhooks(teamID string, paging Paging) (Page[*Webhook], error) {
	return paged(r.webhooks().Where("team_id = ?", teamID), paging, "id", true, func(w *Webhook) string { return w.ID })
}

// Webhook returns one of a team's webhooks without its secrets. The caller authorizes.
func (r Reader) Webhook(teamID, id string) (*Webhook, error) {
	return one[Webhook](r.webhooks().Where("team_id = ? AND id = ?", teamID, id), errNoSuchWebhook)
}

func (tx *Tx) webhookToManage(actor Actor, team *Team, id string) (*Webhook, error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, err
	}
	// Before the webhook's lock, which is the order that DisableUser takes them in.
	if _, err := tx.keeperFor(actor); err != nil {
		return nil, err
	}
	return one[Webhook](tx.lockedWebhook(id).Where("team_id = ?", team.ID), errNoSuchWebhook)
}

// lockedWebhook is for whoever saves its state: its keeper is disabled under no team's lock.
func (tx *Tx) lockedWebhook(id string) *gorm.DB {
	return tx.db.Clauses(forChange).Where("id = ?", id)
}

// CreateWebhook makes one, whose secret is for the caller to show this once. Only owners may.
func (tx *Tx) CreateWebhook(actor Actor, team *Team, change WebhookChange, guard egress.Guard) (*Webhook, error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, err
	}
	keeper, err := tx.keeperFor(actor)
	if err != nil {
		return nil, err
	}
	w := &Webhook{ID: NewID(), TeamID: team.ID, Secret: newWebhookSecret(), Enabled: true, CreatedBy: actor.Name, CreatedAt: tx.Now}
	change.URL = cmp.Or(change.URL, new(""))
	if _, err := w.apply(change, keeper, guard); err != nil {
		return nil, err
	}
	var count int64
	if err := tx.db.Model(&Webhook{}).Where("team_id = ?", team.ID).Count(&count).Error; err != nil {
		return nil, err
	} else if count >= mostWebhooks {
		return nil, Errorf(CodeLimitExceeded, "A team may have %d webhooks. Delete one first.", mostWebhooks)
	}
	tx.tellOfWebhook(w, "created", actor, "Made the webhook "+w.Name)
	return w, tx.db.Create(w).Error
}

// ChangeWebhook changes one. Turning it off fails the deliveries that wait. Only owners may.
func (tx *Tx) ChangeWebhook(actor Actor, team *Team, id string, change WebhookChange, guard egress.Guard) (*Webhook, error) {
	w, err := tx.webhookToManage(actor, team, id)
	if err != nil {
		return nil, err
	}
	keeper, err := tx.keeperFor(actor)
	if err != nil {
		return nil, err
	}
	done, err := w.apply(change, keeper, guard)
	if err != nil || len(done) == 0 {
		return w, err
	}
	tx.tellOfWebhook(w, "changed", actor, fmt.Sprintf("Changed the webhook %s: %s", w.Name, strings.Join(done, ", ")))
	if err := tx.db.Select("*").Omit("id").Updates(w).Error; err != nil {
		return nil, err
	}
	if !w.Enabled {
		return w, tx.failDeliveries(w.ID)
	}
	tx.wantDeliveries(w)
	return w, nil
}

// RotateWebhook gives it a new secret, for the caller to show this once. Only owners may.
func (tx *Tx) RotateWebhook(actor Actor, team *Team, id string) (*Webhook, error) {
	w, err := tx.webhookToManage(actor, team, id)
	if err != nil {
		return nil, err
	}
	w.Secret, w.OldSecret, w.RotatedAt = newWebhookSecret(), w.Secret, &tx.Now
	tx.tellOfWebhook(w, "rotated", actor, "Made a new secret for the webhook "+w.Name)
	return w, tx.db.Select("secret", "old_secret", "rotated_at").Updates(w).Error
}

// DeleteWebhook deletes one, and leaves its log to be pruned. Only owners may.
func (tx *Tx) DeleteWebhook(actor Actor, team *Team, id string) error {
	w, err := tx.webhookToManage(actor, team, id)
	if err != nil {
		return err
	}
	tx.tellOfWebhook(w, "deleted", actor, "Deleted the webhook "+w.Name)
	if err := tx.failDeliveries(w.ID); err != nil {
		return err
	}
	return tx.db.Delete(w).Error
}

// stopWebhooks turns off those that a disabled person keeps, since they may lead to that person.
func (tx *Tx) stopWebhooks(actor Actor, keeper *User) error {
	kept, err := all[*Webhook](tx.webhooks().Clauses(forChange).Where("keeper = ? AND enabled", keeper.Name).Order("id"))
	if err != nil {
		return err
	}
	for _, w := range kept {
		w.forgetTrouble()
		w.Enabled, w.Problem = false, "Its keeper, "+keeper.Name+", has been disabled."
		tx.tellOfWebhook(w, "disabled", actor, fmt.Sprintf("Turned off the webhook %s, which %s kept", w.Name, keeper.Name))
		if err := errors.Join(tx.saveWebhookState(w), tx.failDeliveries(w.ID)); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) tellOfWebhook(w *Webhook, what string, actor Actor, message string) {
	tx.Emit(Event{Type: "webhook." + what, TeamID: w.TeamID, Actor: actor.Name, Message: message})
}

// newWebhookSecret is in the form that the Standard Webhooks libraries take.
func newWebhookSecret() infra.Secret {
	key := make([]byte, 32)
	rand.Read(key)
	return infra.Secret("whsec_" + base64.StdEncoding.EncodeToString(key))
}
