package jobs_test

import (
	"errors"
	"fmt"
	netmail "net/mail"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/e2e/mailpit"
	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/mail"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

// mailing is a portal with a real mail server.
type mailing struct {
	*jobstest.Portal
	t      *testing.T
	server *mailpit.Server
	sender *mail.Sender
	read   int
}

func startMailing(t *testing.T, p *jobstest.Portal) *mailing {
	m := &mailing{Portal: p, t: t, server: mailpit.Start(t)}
	m.sender = &mail.Sender{
		Host: "127.0.0.1", Port: int(netip.MustParseAddrPort(m.server.Address).Port()), Security: mail.Plain,
		From: &netmail.Address{Address: "slipway@example.org"}, PortalURL: "https://portal.example/slipway",
	}
	p.Tune(func(o *jobs.Options) {
		o.Mail, o.Monitor = m.sender, models.Monitor{StuckAfter: time.Minute, ServiceOf: openstack.ServiceOf}
	})
	if err := p.StartMail(t.Context()); err != nil {
		t.Fatal(err)
	}
	return m
}

// person makes someone who has an address: an admin if they have no role.
func (m *mailing) person(name string, role models.Role, muted ...models.Topic) (actor models.Actor) {
	choice := models.MailChoice{Email: new(name + "@example.org"), Topics: map[models.Topic]bool{}}
	for _, topic := range muted {
		choice.Topics[topic] = false
	}
	m.MustWrite(m.t, func(tx *models.Tx) error {
		user, err := tx.CreateUser(name, role == "")
		if err == nil {
			actor = models.Actor{ID: user.ID, Name: name, Admin: user.Admin}
			_, err = tx.ChooseMail(actor, name, choice)
		}
		return err
	})
	if role != "" {
		return m.Member(m.t, m.Default, name, role)
	}
	return actor
}

func (m *mailing) askForVolume(actor models.Actor, name string) *models.Request {
	m.t.Helper()
	request, err := m.Intake.Submit(m.t.Context(), actor, models.DefaultTeam, intake.Order{Items: []intake.Item{{Name: name, Spec: &spec.Volume{SizeGB: 1}}}})
	if err != nil {
		m.t.Fatal(err)
	}
	return request
}

func (m *mailing) fail(name string, count int) {
	m.MustWrite(m.t, func(tx *models.Tx) error {
		for i := range count {
			tx.Emit(models.Event{
				Type: "request.failed", TeamID: m.Default.ID, RequestID: models.NewID(), State: "failed", Message: fmt.Sprint("Create web-", i), NewsFor: name,
			})
		}
		return nil
	})
}

// got checks the mails since it last did, each given as "name: start of the subject".
func (m *mailing) got(want ...string) []mailpit.Message {
	m.t.Helper()
	messages := m.server.Messages()[m.read:]
	m.read += len(messages)
	line := func(message mailpit.Message) string {
		return strings.TrimSuffix(message.To[0].Address, "@example.org") + ":" + strings.TrimPrefix(message.Subject, "[Slipway]")
	}
	slices.SortFunc(messages, func(a, b mailpit.Message) int { return strings.Compare(line(a), line(b)) })
	if !slices.EqualFunc(messages, want, func(message mailpit.Message, want string) bool { return strings.HasPrefix(line(message), want) }) {
		m.t.Fatalf("got %+v, want %q", messages, want)
	}
	return messages
}

func (m *mailing) says(message mailpit.Message, phrases ...string) {
	m.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(message.Text, phrase) {
			m.t.Errorf("it does not say %q:\n%s", phrase, message.Text)
		}
	}
}

func TestPeopleAreMailedOfTheirOwnRequestsAsTheyChoose(t *testing.T) {
	m := startMailing(t, jobstest.New(t))
	ada, bob := m.person("ada", models.Member), m.person("bob", models.Member, models.TopicSucceeded)
	m.person("root", "")
	request := m.askForVolume(ada, "data")
	m.askForVolume(bob, "logs")
	m.RunFor(time.Minute)
	m.says(m.got("ada: Succeeded: Create")[0], "Team: default", "https://portal.example/slipway/requests/"+request.ID, "/slipway/account/mail")

	m.askForVolume(ada, "data") // which changes nothing
	for _, request := range []*models.Request{m.askForVolume(ada, "mine"), m.askForVolume(bob, "his")} {
		if _, err := m.Intake.Cancel(t.Context(), ada, request.ID, models.Idempotency{}); err != nil {
			t.Fatal(err)
		}
	}
	m.RunFor(2 * time.Minute)
	m.got("bob: Cancelled: Create")
	chores, err := models.Due[models.Chore](m.Read(t.Context()), m.Now().Add(time.Hour))
	if err != nil || slices.ContainsFunc(chores, func(c *models.Chore) bool { return c.Task == models.TaskMail || c.Task == models.TaskStuck }) {
		t.Errorf("mail has work planned for an idle portal: %s (error %v)", m.Dump(t, "chores"), err)
	}
}

func TestAFloodOrAnOutageMakesFewMails(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := startMailing(t, withoutCloud(t, store))
		m.person("ada", models.Member)
		m.person("bob", models.Member)
		m.fail("ada", 120)
		for range 10 {
			m.RunFor(5 * time.Second)
			m.fail("ada", 1)
		}
		m.says(m.got("ada: 120 of your requests did not succeed")[0], "Create web-99\n", "20 more")
		m.RunFor(20 * time.Second)
		m.got("ada: 10 of your requests")

		m.sender.Security = mail.StartTLS // which this server lacks
		m.fail("bob", 1)
		for range 5 {
			m.fail("ada", 1)
			m.RunFor(2 * time.Minute)
		}
		status, err := m.Read(t.Context()).MailStatus()
		if err != nil || status.Waiting != 2 || !strings.Contains(status.Failing.Problem, "STARTTLS") {
			t.Fatalf("got %+v (error %v)", status, err)
		}
		waiting := m.Dump(t, "mails")
		m.MustWrite(t, func(tx *models.Tx) error { return tx.RemoveMember(models.System, m.Default, "bob") })
		m.sender.Security = mail.Plain
		m.Restart()
		m.RunFor(20 * time.Minute)
		id, _, _ := strings.Cut(m.got("ada: 4 of your requests", "ada: Failed: Create web-0")[1].MessageID, "@")
		if status, err = m.Read(t.Context()).MailStatus(); err != nil || status != (models.MailStatus{}) || !strings.Contains(waiting, id) {
			t.Errorf("got %+v (error %v), and the new Message-ID %s", status, err, id)
		}
		if notes := m.Dump(t, "notes"); strings.Contains(notes, "web-") {
			t.Errorf("notes are left: %s", notes)
		}
	})
}

func TestAdminsGetOneMailForEachCauseOfStuckWork(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := startMailing(t, jobstest.On(t, store))
		m.Drain()
		m.person("ada", models.Owner)
		m.person("root", "")
		m.person("quiet", "", models.TopicStuck)
		m.askForVolume(models.System, "data")
		m.askForVolume(models.System, "logs")
		m.MustWrite(t, func(tx *models.Tx) error { return tx.PauseCloud(models.System, jobstest.CloudName) })
		m.RunFor(50 * time.Second)
		m.got()
		m.RunFor(time.Minute)
		m.Restart()
		m.RunFor(time.Minute)
		m.says(m.got("root: Stuck: The cloud simcloud is paused")[0], "2 requests are stuck", "Resume the cloud", "/slipway/admin/stuck")

		m.Cloud.SetQuota(simcloud.Volume, "volumes", 0)
		m.MustWrite(t, func(tx *models.Tx) error { return tx.ResumeCloud(models.System, jobstest.CloudName) })
		m.RunFor(2 * time.Minute)
		m.got("root: Stuck: No quota is left in Cinder")
	})
}

func TestSomeoneWhoCanExtendALeaseIsToldOfItsEnd(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := startMailing(t, jobstest.On(t, store))
		m.Drain()
		m.person("owner", models.Owner)
		for _, name := range []string{"ada", "left", "disabled"} {
			item := until("4m", intake.Item{Name: name + "-data", Spec: &spec.Volume{SizeGB: 1}})
			if _, err := m.Intake.Submit(t.Context(), m.person(name, models.Member, models.TopicSucceeded), models.DefaultTeam, intake.Order{Items: []intake.Item{item}}); err != nil {
				t.Fatal(err)
			}
		}
		m.fail("disabled", 1) // which waits to be sent as they are disabled
		m.MustWrite(t, func(tx *models.Tx) error {
			_, err := tx.DisableUser(models.System, "disabled")
			return errors.Join(err, tx.RemoveMember(models.System, m.Default, "left"))
		})
		m.RunFor(3 * time.Minute)
		warnings := m.got("ada: The lease of the volume ada-data ends", "owner: 2 notices of leases")
		m.says(warnings[0], "https://portal.example/slipway/teams/default/resources/ada-data")
		m.says(warnings[1], "left-data", "disabled-data")
		m.RunFor(90 * time.Second)
		m.got("ada: The lease of the volume ada-data has ended", "owner: 2 notices of leases")
	})
}

func TestATeamWithNoOwnerIsToldOfItsLeasesToo(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := startMailing(t, withoutCloud(t, store))
		tell := func(eventType, message string) {
			m.MustWrite(t, func(tx *models.Tx) error {
				tx.Emit(models.Event{Type: eventType, TeamID: m.Default.ID, Resource: "db", Message: message})
				return nil
			})
			m.RunFor(10 * time.Second)
		}
		m.person("viewer", models.Viewer)
		tell(models.EventLeaseEnding, "Nobody can save db")
		m.got()
		m.person("root", "")
		tell(models.EventLeaseEnded, "db has expired")
		m.got("root: db has expired")
		m.person("ada", models.Member)
		tell(models.EventLeaseHindered, "db is not deleted")
		m.got("ada: db is not deleted")
	})
}

func TestAdminsAreAskedForApprovalsThatAreStillWanted(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := startMailing(t, jobstest.On(t, store))
		m.Drain()
		ada, root, other := m.person("ada", models.Member, models.TopicSucceeded), m.person("root", ""), m.person("other", "")
		m.MustWrite(t, func(tx *models.Tx) error {
			change := models.TeamChange{Approval: models.ApprovalChange{Mode: models.ApproveAlways}}
			_, err := tx.ChangeTeam(models.System, models.DefaultTeam, change, m.Intake.Policy())
			return err
		})
		wanted := m.askForVolume(ada, "data")
		m.askForVolume(other, "own")
		if _, err := m.Intake.Approve(t.Context(), root, m.askForVolume(ada, "quick").ID, intake.Decision{}); err != nil {
			t.Fatal(err)
		}
		m.RunFor(2 * time.Minute) // which would make anything else stuck
		m.says(m.got("other: Approval wanted: Create data", "root: 2 requests want approval")[0], "Asked by: ada", "/slipway/requests/"+wanted.ID)

		if _, err := m.Intake.Reject(t.Context(), root, wanted.ID, intake.Decision{Reason: "слишком дорого"}); err != nil {
			t.Fatal(err)
		}
		m.RunFor(10 * time.Second)
		m.got("ada: Failed: Create data: Rejected by root: слишком дорого")
	})
}
