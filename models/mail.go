package models

import (
	"time"
)

const (
	// A person gets one mail on a topic in this time at most. What happens meanwhile goes in the next.
	mailInterval = time.Minute
	// A mail that fails is tried again after a delay that doubles, until it is too old.
	firstMailRetry, longestMailRetry, mailPatience = 10 * time.Second, 15 * time.Minute, 72 * time.Hour

	bundlesPerRound = 100
)

// MailDropped is the state of a mail that had nothing left to tell when its turn came.
const MailDropped DeliveryState = "dropped"

// Mail is some notes on one topic, on their way to one person.
type Mail struct {
	// ID makes its Message-ID, which so is the same at every attempt.
	ID     string
	UserID string
	Topic  Topic
	State  DeliveryState
	// Recipient, Subject and Problem are those of the last attempt.
	Recipient, Subject, Problem string
	Attempts                    int
	CreatedAt                   time.Time
	TriedAt                     *time.Time
	// DueAt is set while it is pending.
	DueAt *time.Time
}

// BundleNotes makes mails of some of the notes that are due. Only TaskMail calls it.
func (tx *Tx) BundleNotes() error {
	for range bundlesPerRound {
		note, err := maybe[Note](tx.db.Where("due_at <= ?", tx.Now).Order("due_at"))
		if note == nil {
			return err
		}
		if err := tx.bundle(note); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) bundle(note *Note) error {
	notes := tx.db.Model(&Note{}).Where("mail_id = '' AND user_id = ? AND topic = ?", note.UserID, note.Topic)
	if note.Topic == TopicStuck {
		notes = notes.Where("id = ?", note.ID) // each cause has a message of its own
	} else if last, err := tx.lastMail(note.UserID, note.Topic); err != nil {
		return err
	} else if last != nil && last.State == DeliveryPending {
		return notes.Update("due_at", tx.Now.Add(mailInterval)).Error // so that an outage does not end in a flood
	} else if last != nil && last.TriedAt != nil && tx.Now.Before(last.TriedAt.Add(mailInterval)) {
		return notes.Update("due_at", last.TriedAt.Add(mailInterval)).Error
	}
	mail, err := tx.addMail(note.UserID, note.Topic)
	if err != nil {
		return err
	}
	return notes.Updates(map[string]any{"mail_id": mail.ID, "due_at": nil}).Error
}

func (r Reader) lastMail(userID string, topic Topic) (*Mail, error) {
	return maybe[Mail](r.db.Where("user_id = ? AND topic = ?", userID, topic).Order("id DESC"))
}

func (tx *Tx) addMail(userID string, topic Topic) (*Mail, error) {
	mail := &Mail{ID: NewID(), UserID: userID, Topic: topic, State: DeliveryPending, CreatedAt: tx.Now, DueAt: &tx.Now}
	return mail, tx.db.Create(mail).Error
}

// DueMail returns the mail that is longest overdue, or nil.
func (r Reader) DueMail() (*Mail, error) {
	return maybe[Mail](r.db.Where("due_at <= ?", r.store.Now()).Order("due_at, id"))
}

// NextMail returns when a note or a mail is next due, or nil if none will be.
func (r Reader) NextMail() (*time.Time, error) {
	note, err := earliest(r.db.Model(&Note{}))
	if err != nil {
		return nil, err
	}
	mail, err := earliest(r.db.Model(&Mail{}))
	if mail == nil || note != nil && note.Before(*mail) {
		return note, err
	}
	return mail, err
}

// RecordMail stores the outcome of an attempt. A failure is tried again unless it is final.
func (tx *Tx) RecordMail(mail *Mail, problem string, final bool) error {
	mail.Attempts++
	mail.Problem, mail.TriedAt = problem, &tx.Now
	switch {
	case problem == "":
		return tx.EndMail(mail, DeliverySucceeded)
	case final || mail.Topic == TopicTest || tx.Now.Sub(mail.CreatedAt) >= mailPatience:
		return tx.EndMail(mail, DeliveryFailed)
	}
	mail.DueAt = new(tx.Now.Add(min(firstMailRetry<<min(mail.Attempts-1, 10), longestMailRetry)))
	return tx.saveMail(mail)
}

// EndMail gives a mail its last state.
func (tx *Tx) EndMail(mail *Mail, state DeliveryState) error {
	mail.State, mail.DueAt = state, nil
	if err := tx.db.Delete(&Note{}, "mail_id = ?", mail.ID).Error; err != nil {
		return err
	}
	return tx.saveMail(mail)
}

// saveMail leaves one that is over as it is: a job that was given up for dead must not reopen it.
func (tx *Tx) saveMail(mail *Mail) error {
	return tx.db.Where("due_at IS NOT NULL").Select("*").Omit("id").Updates(mail).Error
}
