package models

import (
	"errors"
	"maps"
	"net/mail"
	"slices"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/spec"
)

// Topic is a sort of mail that a person may turn off.
type Topic string

// The topics.
const (
	TopicSucceeded Topic = "request_succeeded"
	// TopicFailed also covers a request that was rejected, or that someone else cancelled.
	TopicFailed   Topic = "request_failed"
	TopicLease    Topic = "lease_ending"
	TopicApproval Topic = "approval_wanted"
	TopicStuck    Topic = "stuck"
	// TopicTest is sent only when it is asked for.
	TopicTest Topic = "test"
)

// Topics lists those that there is a choice about.
var Topics = []Topic{TopicSucceeded, TopicFailed, TopicLease, TopicApproval, TopicStuck}

// ForAdmins reports whether nobody else is ever told of it.
func (t Topic) ForAdmins() bool { return t == TopicApproval || t == TopicStuck }

// A mute is a topic that a person has turned off. All are on at first.
type mute struct {
	UserID string `gorm:"primaryKey"`
	Topic  Topic  `gorm:"primaryKey"`
}

// MailChoice is where a person's mail goes, and what it is about. As a change, what it leaves out stays.
type MailChoice struct {
	Email  *string        `json:"email,omitempty" doc:"If it is empty, the next sign-in through a provider fills it in"`
	Topics map[Topic]bool `json:"topics,omitempty" doc:"Keyed by request_succeeded, request_failed, lease_ending, approval_wanted and stuck"`
}

// MailChoice returns all that a person has chosen. The caller authorizes.
func (r Reader) MailChoice(user *User) (MailChoice, error) {
	mutes, err := all[mute](r.db.Where("user_id = ?", user.ID))
	choice := MailChoice{&user.Email, map[Topic]bool{}}
	for _, topic := range Topics {
		choice.Topics[topic] = !slices.Contains(mutes, mute{user.ID, topic})
	}
	return choice, err
}

// ChooseMail changes a person's choice. Only they and admins may.
func (tx *Tx) ChooseMail(actor Actor, name string, change MailChoice) (MailChoice, error) {
	if err := actor.MustBeAdmin(); err != nil && actor.Name != name {
		return MailChoice{}, err
	}
	user, err := tx.User(name)
	if err != nil {
		return MailChoice{}, err
	}
	var faults Faults
	if change.Email != nil && strings.TrimSpace(*change.Email) != user.Email {
		user.Email = strings.TrimSpace(*change.Email)
		if err := CheckMailbox(user.Email); err != nil && user.Email != "" {
			faults.Add("email", "%v", err)
		} else if err := tx.db.Select("email").Updates(user).Error; err != nil {
			return MailChoice{}, err
		}
		tx.Emit(Event{Type: "user.email_changed", Actor: actor.Name, Message: "Changed the e-mail address of " + user.Name})
	}
	for _, topic := range slices.Sorted(maps.Keys(change.Topics)) {
		switch {
		case !slices.Contains(Topics, topic):
			faults.Add("topics", "takes only request_succeeded, request_failed, lease_ending, approval_wanted and stuck")
		case change.Topics[topic]:
			err = tx.db.Delete(&mute{user.ID, topic}).Error
		default:
			err = tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&mute{user.ID, topic}).Error
		}
		if err != nil {
			return MailChoice{}, err
		}
	}
	if err := faults.Err(); err != nil {
		return MailChoice{}, err
	}
	return tx.MailChoice(user)
}

// CheckMailbox refuses all but one bare e-mail address.
func CheckMailbox(text string) error {
	if err := spec.CheckText(text, 254); err != nil {
		return err
	}
	if parsed, err := mail.ParseAddress(text); err != nil || parsed.Address != text {
		return errors.New("must be one address, such as name@example.org")
	}
	return nil
}
