package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/static"
)

// A level is how far in someone is, with respect to one team.
type level int

const (
	anyone level = iota
	// outsider is an owner of another team.
	outsider
	viewer
	member
	owner
	admin
)

func (l level) String() string {
	return [...]string{"a stranger", "an outsider", "a viewer", "a member", "an owner", "an admin"}[l]
}

const (
	castPassword = "correct horse battery"
	userData     = "classified-user-data"
)

// A cast is a team with one of everything, and someone of each level. All that outsiders must not
// learn has "secret-" in its name.
type cast struct {
	portal          *testPortal
	team, elsewhere *models.Team
	cookies, tokens map[level]string
	// values fill the placeholders of routes and rules.
	values *strings.Replacer
	// hidden maps a text to the least level that may be shown it.
	hidden map[string]level
}

func newCast(t *testing.T, portal *testPortal, n int) *cast {
	t.Helper()
	c := &cast{
		portal: portal, team: portal.Team(t, fmt.Sprint("secret-team-", n)), elsewhere: portal.Team(t, fmt.Sprint("elsewhere-", n)),
		cookies: map[level]string{admin: portal.SignIn(t, "admin")}, tokens: map[level]string{admin: adminToken},
	}
	enlist := func(l level, team *models.Team, name string, role models.Role) string {
		name = portal.Member(t, team, fmt.Sprint(name, "-", n), role).Name
		c.cookies[l] = portal.SignIn(t, name)
		_, c.tokens[l] = portal.Token(t, team, role)
		return name
	}
	key := c.sshKey(t, enlist(outsider, c.elsewhere, "outsider", models.Owner))
	enlist(member, c.team, "secret-member", models.Member)
	enlist(owner, c.team, "secret-owner", models.Owner)
	user := enlist(viewer, c.team, "secret-viewer", models.Viewer)
	token, teamLink := c.tokenAndLink(t)

	var invitation *models.Invitation
	var invitationKey, link string
	portal.MustWrite(t, func(tx *models.Tx) (err error) {
		if invitation, invitationKey, err = tx.Invite(models.System, c.team, models.Member, "secret-invitee"); err == nil {
			link, err = tx.CreateSignInLink(models.System, user)
		}
		return err
	})
	secret := c.identity(t)
	running := c.submit(t,
		intake.Item{Name: "secret-network", Spec: &spec.Network{CIDR: "10.42.0.0/24"}},
		intake.Item{Name: "secret-server", Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "secret-network", UserData: userData}},
		intake.Item{Name: "secret-address", Spec: &spec.Address{}},
		intake.Item{Name: "secret-pool", Spec: &spec.Pool{Server: spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "secret-network", UserData: userData}}})
	cancelled := c.submit(t, intake.Item{Name: "secret-volume", Spec: &spec.Volume{SizeGB: 1}})
	if _, err := portal.Intake.Cancel(t.Context(), models.System, cancelled.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}

	held := c.held(t)

	server, err := portal.Read(t.Context()).Resource(c.team.ID, "secret-server")
	if err != nil {
		t.Fatal(err)
	}

	webhook, delivery := c.webhook(t)
	c.values = strings.NewReplacer(
		"webhooks/:id", "webhooks/"+webhook.ID, ":delivery", delivery.ID,
		":name/credentials", "secret-identity/credentials", ":name?pool", "secret-pool", ":name/move", "secret-address/move",
		":request/approve", held+"/approve", ":request/reject", held+"/reject", ":request/plan", held+"/plan", "$HELD", held,
		":teamlink", teamLink, "links/:id", "links/"+teamLink,
		":team", c.team.Name, ":name", "secret-server", ":user", user, ":kind", "server",
		":cloud", "simcloud", ":orphan", c.orphan(t), ":request/retry-now", running.ID+"/retry-now",
		":request/retry", cancelled.ID+"/retry", ":request", running.ID, "requests/:id", "requests/"+running.ID, ":key", running.StatusKey,
		"tokens/:id", "tokens/"+token.ID, ":token", token.ID, "invitations/:id", "invitations/"+invitation.ID, ":invitation", invitation.ID,
		":profile", "heap", ":sshkey", key, "ssh-keys/:id", "ssh-keys/"+key,
		"/static/*file", static.Route("app.css"), "*form", "any", "$LINK", link, "$INVITATION", invitationKey, "$ETAG", server.ETag(),
	)
	c.hidden = map[string]level{
		"owners-only.invalid": owner, "key-in-the-path": admin + 1, webhook.Secret.Reveal(): admin + 1,
		c.team.ID: viewer, running.ID: viewer, running.StatusKey: viewer, "10.42.0.0": viewer, "secret-": viewer,
		userData: member, secret: member, "secret-invitee": owner, token.ID: owner,
		token.SecretHash: admin + 1, invitationKey: admin + 1, link: admin + 1, c.tokens[owner]: admin + 1, "$argon2": admin + 1,
	}
	return c
}

func (c *cast) submit(t *testing.T, items ...intake.Item) *models.Request {
	t.Helper()
	request, err := c.portal.Intake.Submit(t.Context(), models.System, c.team.Name, intake.Order{Items: items})
	if err != nil {
		t.Fatal(err)
	}
	return request
}

// held returns the ID of a request that waits for approval. Only it is large enough to need one.
func (c *cast) held(t *testing.T) string {
	t.Helper()
	c.portal.MustWrite(t, func(tx *models.Tx) error {
		rule := models.ApprovalChange{Mode: models.ApproveAbove, Thresholds: map[string]*int{"volume_gb": new(20)}}
		_, err := tx.ChangeTeam(models.System, c.team.Name, models.TeamChange{Approval: rule}, c.portal.Intake.Policy())
		return err
	})
	asker := models.Actor{ID: "asker", Name: "secret-asker", Roles: map[string]models.Role{c.team.ID: models.Member}}
	request, err := c.portal.Intake.Submit(t.Context(), asker, c.team.Name, intake.Order{Items: []intake.Item{
		{Name: "secret-own-network", Spec: &spec.Network{CIDR: "10.42.0.0/24"}},
		{Name: "secret-held", Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "secret-own-network", BootDiskGB: 21, UserData: userData}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return request.ID
}

// identity stores one that has a credential, and returns the secret. It has no work for the loop to do.
func (c *cast) identity(t *testing.T) string {
	t.Helper()
	secret := infra.NewSecret()
	c.portal.MustWrite(t, func(tx *models.Tx) error {
		resource := &models.Resource{
			ID: models.NewID(), TeamID: c.team.ID, Name: "secret-identity", Kind: spec.KindIdentity, Cloud: "simcloud",
			Spec: &spec.Identity{}, State: models.ResourceReady, ReadyAt: &tx.Now,
		}
		var rows []*models.Object
		for key, params := range map[string]infra.Params{
			"identity": new(infra.Project), "user": new(infra.User), "role:member": new(infra.Grant), "credential:1": &infra.Credential{Serial: 1},
		} {
			rows = append(rows, &models.Object{
				ID: models.NewID(), TeamID: c.team.ID, ResourceID: resource.ID, Ref: infra.NewRef(resource.Name, key), Type: params.Type(), Params: params,
				Secret: secret, Wanted: true, State: models.ObjectReady, CloudID: models.NewID(), ReadyAt: &tx.Now,
			})
		}
		return errors.Join(tx.AddResources([]*models.Resource{resource}), tx.AddObjects(rows))
	})
	return secret.Reveal()
}

// tokenAndLink makes a token that the user admin keeps, and so that others can adopt, and a link to a group.
func (c *cast) tokenAndLink(t *testing.T) (token *models.Token, linkID string) {
	t.Helper()
	c.portal.MustWrite(t, func(tx *models.Tx) error {
		keeper, err := tx.UserActor(models.FirstAdmin)
		if err != nil {
			return err
		}
		link, err := tx.LinkTeam(keeper, c.team, models.LinkOrder{Group: "secret-group", Role: models.Member})
		if err != nil {
			return err
		}
		linkID = link.ID
		token, _, err = tx.CreateToken(keeper, c.team, "ci", models.Viewer, "")
		return err
	})
	return token, linkID
}

// webhook makes one with a delivery, and lets the admin be sent a test mail. The portal has no
// senders, so neither goes anywhere.
func (c *cast) webhook(t *testing.T) (webhook *models.Webhook, delivery *models.Delivery) {
	t.Helper()
	if err := c.portal.StartMail(t.Context()); err != nil {
		t.Fatal(err)
	}
	c.portal.MustWrite(t, func(tx *models.Tx) (err error) {
		change := models.WebhookChange{URL: new("https://owners-only.invalid/key-in-the-path")}
		if webhook, err = tx.CreateWebhook(models.System, c.team, change, nil); err != nil {
			return err
		}
		if delivery, err = tx.TestWebhook(models.System, c.team, webhook.ID); err == nil {
			_, err = tx.ChooseMail(models.System, models.FirstAdmin, models.MailChoice{Email: new("admin@example.org")})
		}
		return err
	})
	return webhook, delivery
}

// sshKey returns the ID of a key that it saves for the user.
func (c *cast) sshKey(t *testing.T, name string) (id string) {
	t.Helper()
	c.portal.MustWrite(t, func(tx *models.Tx) error {
		user, err := tx.User(name)
		if err != nil {
			return err
		}
		saved, err := tx.SaveSSHKeys(models.System, user.ID, "", spareKey)
		if err == nil {
			id = saved[0].ID
		}
		return err
	})
	return id
}

// orphan returns the ID of a new orphan, which takes the place of any other.
func (c *cast) orphan(t *testing.T) (id string) {
	t.Helper()
	c.portal.MustWrite(t, func(tx *models.Tx) error {
		found := []infra.Marked{{Type: "volume", ID: models.NewID(), Name: "secret-orphan"}}
		if _, err := tx.RecordOrphans(models.ChoreKey{Cloud: "simcloud", Service: infra.Storage}, found); err != nil {
			return err
		}
		page, err := tx.Orphans(models.System, models.Paging{})
		if err == nil {
			id = page.Items[0].ID
		}
		return err
	})
	return id
}

func (c *cast) credentials(l level, token bool) http.Header {
	switch {
	case l == anyone:
		return http.Header{}
	case token:
		return http.Header{"Authorization": {"Bearer " + c.tokens[l]}}
	}
	return http.Header{"Cookie": {"slipway=" + c.cookies[l]}}
}

func (c *cast) request(t *testing.T, route string, rule accessRule, header http.Header) *http.Request {
	t.Helper()
	return c.portal.request(t, c.values.Replace(route+rule.query), c.values.Replace(rule.body), header)
}

// checkLeaks lets an answer repeat only what was asked for.
func (c *cast) checkLeaks(t *testing.T, l level, asked, answer string) {
	t.Helper()
	for _, word := range strings.FieldsFunc(asked, func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if _, hidden := c.hidden[word]; hidden || strings.HasPrefix(word, "secret-") {
			answer = strings.ReplaceAll(answer, word, "")
		}
	}
	for text, least := range c.hidden {
		if at := strings.Index(answer, text); at >= 0 && l < least {
			t.Errorf("%s was shown %.80s", l, answer[at:])
		}
	}
}

// writes counts the rows ever changed, in any table: SQLite has one connection that writes.
func (c *cast) writes(t *testing.T) (rows int) {
	t.Helper()
	if err := c.portal.Pool().QueryRowContext(t.Context(), "SELECT total_changes()").Scan(&rows); err != nil {
		t.Fatal(err)
	}
	return rows
}
