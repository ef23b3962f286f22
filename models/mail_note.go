package models

import (
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
)

// The chores of mail.
const (
	// TaskMail bundles notes into mails, and sends those.
	TaskMail Task = "mail"
	// TaskStuck looks for new causes of stuck work, while any request is under way.
	TaskStuck Task = "stuck"
)

const (
	// A note waits this long for others like it.
	gatherTime = 3 * time.Second
	// StuckInterval is the time between looks for stuck work.
	StuckInterval = 15 * time.Second
)

// Note is one event that one person is to be mailed about. It commits with its event, and is
// deleted once its mail is over.
type Note struct {
	ID     string
	UserID string
	Topic  Topic
	// MailID is set, and DueAt cleared, when it has been bundled.
	MailID string
	DueAt  *time.Time

	Type, TeamID, Actor, RequestID, Resource, Message string
	// Team is a name, which is worked out when its mail is opened.
	Team string `gorm:"-"`
}

// StartMail has this process's events make notes, and resumes what an earlier one left.
func (s *Store) StartMail(ctx context.Context) error {
	s.mailing.Store(true)
	return s.Write(ctx, func(tx *Tx) error {
		tx.WantChore(ChoreKey{Task: TaskMail}, tx.Now)
		tx.WantChore(ChoreKey{Task: TaskStuck}, tx.Now.Add(StuckInterval))
		return nil
	})
}

// Mailing reports whether the portal has a mail server.
func (s *Store) Mailing() bool { return s.mailing.Load() }

func (tx *Tx) postNotes() error {
	if !tx.store.Mailing() {
		return nil
	}
	var notes []*Note
	for i, e := range tx.events {
		if strings.HasPrefix(e.Type, "request.") {
			tx.WantChore(ChoreKey{Task: TaskStuck}, tx.Now.Add(StuckInterval))
		}
		topic := topicOf(e, tx.events[:i])
		if topic == "" {
			continue
		}
		userIDs, err := tx.audience(topic, e)
		if err != nil {
			return err
		}
		for _, id := range userIDs {
			notes = append(notes, &Note{
				ID: NewID(), UserID: id, Topic: topic, DueAt: new(tx.Now.Add(gatherTime)),
				Type: e.Type, TeamID: e.TeamID, Actor: e.Actor, RequestID: e.RequestID, Resource: e.Resource, Message: e.Message,
			})
			tx.WantChore(ChoreKey{Task: TaskMail}, tx.Now.Add(gatherTime))
		}
	}
	return insert(tx, notes)
}

// topicOf returns "" for an event that is worth no mail.
func topicOf(e Event, earlier []Event) Topic {
	switch e.Type {
	case EventApprovalWanted:
		return TopicApproval
	case EventLeaseEnding, EventLeaseEnded, EventLeaseHindered:
		return TopicLease
	case EventStuck:
		return TopicStuck
	}
	// People know of an end that they brought about, or that came in the answer to their request.
	if e.NewsFor == "" || e.NewsFor == e.Actor || slices.ContainsFunc(earlier, func(other Event) bool {
		return other.RequestID == e.RequestID && (other.NewsFor != "" || other.Type == "request.accepted")
	}) {
		return ""
	}
	if e.State == string(RequestSucceeded) {
		return TopicSucceeded
	}
	return TopicFailed
}

// audience returns the IDs of those who are to be told of an event, and have not muted its topic.
func (tx *Tx) audience(topic Topic, e Event) (told []string, err error) {
	people := tx.reachable()
	switch topic {
	case TopicStuck:
		people = people.Where("admin")
	case TopicApproval:
		people = people.Where("admin AND name <> (SELECT created_by FROM requests WHERE id = ?)", e.RequestID)
	case TopicLease:
		ids, err := tx.leaseKeepers(e)
		if err != nil {
			return nil, err
		}
		people = people.Where("id IN ?", ids)
	default:
		people = people.Where("name = ?", e.NewsFor)
	}
	err = unmuted(people, topic).Pluck("id", &told).Error
	return told, err
}

// leaseKeepers returns the nearest people who can be mailed and can save a resource. Its owner may be a
// token or have left, and a team that is filled through a link may have no owners.
func (tx *Tx) leaseKeepers(e Event) (ids []string, err error) {
	for _, people := range []*gorm.DB{
		tx.reachable().Where("name IN (SELECT owner FROM resources WHERE team_id = ? AND name = ? AND removed_at IS NULL)", e.TeamID, e.Resource).
			Where("(admin OR id IN (?))", tx.withRoles(e.TeamID, Member, Owner)),
		tx.reachable().Where("id IN (?)", tx.withRoles(e.TeamID, Owner)),
		tx.reachable().Where("id IN (?)", tx.withRoles(e.TeamID, Member)),
		tx.reachable().Where("admin"),
	} {
		if err = people.Pluck("id", &ids).Error; err != nil || len(ids) > 0 {
			break
		}
	}
	return ids, err
}

// reachable selects the people who may be sent mail at all.
func (r Reader) reachable() *gorm.DB {
	return r.db.Model(&User{}).Where("email <> '' AND disabled_at IS NULL")
}

func unmuted(people *gorm.DB, topic Topic) *gorm.DB {
	return people.Where("NOT EXISTS (SELECT 1 FROM mutes WHERE user_id = users.id AND topic = ?)", topic)
}

func (r Reader) withRoles(teamID string, roles ...Role) *gorm.DB {
	return r.db.Table("memberships").Select("user_id").Where("team_id = ? AND role IN ?", teamID, roles)
}
