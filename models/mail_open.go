package models

import "slices"

// A mail reads no more notes than this, and says that there are more.
const mostNotes = 5000

// Letter is a mail with all that goes in it.
type Letter struct {
	*Mail
	To *User
	// Notes are oldest first. More is set if there are others.
	Notes []*Note
	More  bool
}

// OpenMail returns what its person may, and wants to, be told at this moment: they may have been
// disabled, or have left a team, while it waited. It returns nil if that is nothing.
func (r Reader) OpenMail(mail *Mail) (*Letter, error) {
	user, err := maybe[User](unmuted(r.reachable().Where("id = ?", mail.UserID), mail.Topic))
	if user == nil {
		return nil, err
	}
	if mail.Topic == TopicTest {
		return &Letter{Mail: mail, To: user}, nil
	}
	actor, err := r.UserActor(user.Name)
	if err != nil || mail.Topic.ForAdmins() && !actor.Admin {
		return nil, err
	}
	query := r.db.Where("mail_id = ?", mail.ID)
	if !actor.Admin {
		query = query.Where("team_id IN ?", actor.TeamIDs())
	}
	if mail.Topic == TopicApproval {
		query = query.Where("EXISTS (SELECT 1 FROM requests WHERE requests.id = request_id AND held = ? AND finished_at IS NULL)", ReasonApproval)
	}
	notes, err := all[*Note](query.Order("id").Limit(mostNotes + 1))
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	var teamIDs []string
	for _, note := range notes {
		teamIDs = append(teamIDs, note.TeamID)
	}
	teams, err := r.TeamNames(slices.Compact(teamIDs))
	for _, note := range notes {
		note.Team = teams[note.TeamID]
	}
	return &Letter{mail, user, notes[:min(len(notes), mostNotes)], len(notes) > mostNotes}, err
}
