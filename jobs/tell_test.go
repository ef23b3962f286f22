package jobs_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/webhook"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

// hooked is a portal whose default team has a webhook, and that webhook's receiver.
type hooked struct {
	*jobstest.Portal
	t       *testing.T
	webhook *models.Webhook

	mu     sync.Mutex
	status int
	posts  []hookPost
}

type hookPost struct {
	header http.Header
	body   []byte
}

func hookUp(t *testing.T, p *jobstest.Portal, events ...string) *hooked {
	h := &hooked{Portal: p, t: t, status: http.StatusNoContent}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.posts = append(h.posts, hookPost{r.Header, body}); h.status == http.StatusTooManyRequests {
			w.Header().Set("Retry-After", "600")
		}
		w.WriteHeader(h.status)
	}))
	guard := egress.Guard{netip.MustParsePrefix("127.0.0.1/32")}
	sender := webhook.NewSender(guard)
	t.Cleanup(func() { sender.Close(); receiver.Close() })
	p.Tune(func(o *jobs.Options) { o.Webhooks = sender })
	p.MustWrite(t, func(tx *models.Tx) (err error) {
		h.webhook, err = tx.CreateWebhook(models.System, p.Default, models.WebhookChange{URL: new(receiver.URL + "/path-key"), Events: &events}, guard)
		return err
	})
	return h
}

// withoutCloud is a portal on which days pass at no cost.
func withoutCloud(t *testing.T, store storetest.Store) *jobstest.Portal {
	p := jobstest.On(t, store)
	if _, err := p.Pool().ExecContext(t.Context(), "DELETE FROM chores"); err != nil {
		t.Fatal(err)
	}
	return p
}

func (h *hooked) answer(status int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.status = status
}

// got takes what has been posted, which must be so many.
func (h *hooked) got(count int) (posts []hookPost) {
	h.t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if posts, h.posts = h.posts, nil; len(posts) != count {
		h.t.Fatalf("got %d posts, want %d: %s", len(posts), count, posts)
	}
	return posts
}

func (h *hooked) happen(count int) {
	h.MustWrite(h.t, func(tx *models.Tx) error {
		for range count {
			tx.Emit(models.Event{Type: "team.changed", TeamID: h.Default.ID})
		}
		return nil
	})
}

func (h *hooked) log(state models.DeliveryState) []*models.Delivery {
	page, err := h.Read(h.t.Context()).Deliveries(h.webhook.ID, state, models.Paging{})
	if err != nil {
		h.t.Fatal(err)
	}
	return page.Items
}

func (p hookPost) signedBy(w *models.Webhook) bool {
	verifier, err := standardwebhooks.NewWebhook(w.Secret.Reveal())
	return err == nil && verifier.VerifyIgnoringTimestamp(p.body, p.header) == nil
}

func TestAWebhookGetsWhatItAsksForOfItsOwnTeam(t *testing.T) {
	h := hookUp(t, jobstest.New(t), "request.succeeded", "member.*")
	h.Member(t, h.Team(t, "other"), "eve", models.Owner)
	h.Member(t, h.Default, "ada", models.Member)
	request := h.Succeed(h.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}}))
	posts := h.got(2)
	var body struct {
		Type      string
		Timestamp time.Time
		Data      struct {
			Seq                     int64
			Team, Request, Resource string
		}
	}
	if err := json.Unmarshal(posts[1].body, &body); err != nil || !posts[1].signedBy(h.webhook) || !strings.Contains(string(posts[0].body), "Added ada") {
		t.Fatalf("got %s (error %v)", posts, err)
	}
	events, _, err := h.Read(t.Context()).Events(models.EventFilter{AllTeams: true, After: body.Data.Seq - 1, Limit: 1})
	if d := body.Data; err != nil || events[0].Type != body.Type || !body.Timestamp.Equal(*request.FinishedAt) || d.Team != "default" || d.Request != request.ID || d.Resource != "data" {
		t.Errorf("got %+v for %+v (error %v)", body, events, err)
	}
	for _, table := range []string{"webhooks", "deliveries", "events"} {
		if dump := h.Dump(t, table); strings.Contains(dump, "path-key") || strings.Contains(dump, "whsec_") {
			t.Errorf("%s holds a secret: %s", table, dump)
		}
	}
	if chores := h.Dump(t, "chores"); strings.Contains(chores, "webhook") {
		t.Errorf("an idle webhook has a chore: %s", chores)
	}
}

func TestADeliveryKeepsItsIDOverRetriesResendsAndRotations(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		h := hookUp(t, withoutCloud(t, store), "team.changed")
		h.answer(http.StatusInternalServerError)
		h.happen(1)
		h.RunFor(time.Minute)
		posts := h.got(2)
		h.answer(http.StatusOK)
		h.Restart()
		h.RunFor(time.Hour)
		posts = append(posts, h.got(1)...)

		var rotated *models.Webhook
		resend := func() hookPost {
			h.MustWrite(t, func(tx *models.Tx) error {
				_, err := tx.Resend(models.System, h.Default, h.webhook.ID, posts[0].header.Get("Webhook-Id"))
				return err
			})
			h.Drain()
			return h.got(1)[0]
		}
		h.MustWrite(t, func(tx *models.Tx) (err error) {
			rotated, err = tx.RotateWebhook(models.System, h.Default, h.webhook.ID)
			return err
		})
		during := resend()
		h.RunFor(models.SecretOverlap)
		after := resend()
		if !during.signedBy(h.webhook) || !during.signedBy(rotated) || after.signedBy(h.webhook) || !after.signedBy(rotated) {
			t.Errorf("signed with %s, and after the overlap with %s", during.header, after.header)
		}
		log := h.log(models.DeliverySucceeded)
		if len(log) != 1 || len(log[0].Attempts) != 5 || log[0].Attempts[0].Status != http.StatusInternalServerError {
			t.Fatalf("the log is %+v", log)
		}
		for _, post := range append(posts, during, after) {
			if post.header.Get("Webhook-Id") != log[0].ID || string(post.body) != log[0].Payload {
				t.Errorf("it changed: %s", post)
			}
		}
	})
}

func TestAnOverloadedReceiverIsLeftAloneAndLosesNothing(t *testing.T) {
	h := hookUp(t, withoutCloud(t, storetest.SQLite(t)), "team.changed")
	h.answer(http.StatusTooManyRequests)
	h.happen(10)
	h.RunFor(5 * time.Minute)
	h.happen(1)
	h.RunFor(4 * time.Minute)
	h.got(1)
	h.answer(http.StatusOK)
	h.RunFor(2 * time.Minute)
	h.got(11)
}

func TestAWebhookThatTakesNothingIsTurnedOff(t *testing.T) {
	for status, attempts := range map[int]int{http.StatusGone: 1, http.StatusNotFound: 21} {
		h := hookUp(t, withoutCloud(t, storetest.SQLite(t)), "team.changed")
		h.answer(status)
		h.happen(2)
		h.RunFor(5 * 24 * time.Hour)
		h.happen(1)
		h.Drain()
		h.got(attempts)
		if failed := h.log(models.DeliveryFailed); len(failed) != 2 || !strings.Contains(h.Dump(t, "events"), "webhook.disabled") {
			t.Errorf("after %d: %+v", status, failed)
		}

		h.answer(http.StatusOK)
		h.MustWrite(t, func(tx *models.Tx) error {
			_, err := tx.ChangeWebhook(models.System, h.Default, h.webhook.ID, models.WebhookChange{Enabled: new(true)}, nil)
			if err == nil {
				_, err = tx.ResendFailed(models.System, h.Default, h.webhook.ID)
			}
			return err
		})
		h.Drain()
		h.got(2)
	}
}
