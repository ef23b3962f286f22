package live

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// A scope is what one socket may see and has asked for.
type scope struct {
	actor models.Actor
	// teamID is the one team asked for, or empty for all of the actor's.
	teamID string
	clouds bool
	// own adds the ends of the actor's requests in their other teams.
	own bool
}

// A topic is a set of events that sockets want, to send them or to check their own rights.
type topic struct{ sort, key string }

var (
	everything = topic{sort: "everything"}
	clouds     = topic{sort: "clouds"}
	joins      = topic{sort: "joins"}
	standings  = topic{sort: "standings"}
)

func teamTopic(id string) topic       { return topic{"team", id} }
func newsTopic(name string) topic     { return topic{"news", name} }
func signOutsTopic(name string) topic { return topic{"sign-outs", name} }

func topicsOf(event models.Event) []topic {
	topics := []topic{everything, teamTopic(event.TeamID)}
	if event.NewsFor != "" {
		return append(topics, newsTopic(event.NewsFor))
	}
	switch event.Type {
	case models.EventCloudChanged:
		return append(topics, clouds)
	case models.EventMemberAdded:
		return append(topics, joins)
	case models.EventUserDisabled, models.EventAdminChanged:
		return append(topics, standings)
	case models.EventSignedOut, models.EventPasswordSet:
		return append(topics, signOutsTopic(event.Actor))
	}
	return topics
}

func (s scope) topics() []topic {
	if s.unlimited() {
		return []topic{everything}
	}
	topics := []topic{standings, signOutsTopic(s.actor.Name)}
	for _, id := range s.teamIDs() {
		topics = append(topics, teamTopic(id))
	}
	if s.teamID == "" {
		topics = append(topics, joins)
	}
	if s.own {
		topics = append(topics, newsTopic(s.actor.Name))
	}
	if s.clouds {
		topics = append(topics, clouds)
	}
	return topics
}

// filter selects at least the events that the scope shows.
func (s scope) filter(after int64) models.EventFilter {
	if s.unlimited() {
		return models.EventFilter{After: after, AllTeams: true}
	}
	teamIDs := s.teamIDs()
	if s.clouds {
		teamIDs = append(teamIDs, "")
	}
	filter := models.EventFilter{After: after, TeamIDs: teamIDs}
	if s.own {
		filter.OrNewsFor = s.actor.Name
	}
	return filter
}

func (s scope) shows(event models.Event) bool {
	switch {
	case s.unlimited():
		return true
	case event.TeamID == "":
		return s.clouds && event.Type == models.EventCloudChanged
	default:
		return (s.teamID == "" || s.teamID == event.TeamID || s.hearsFromAfar(event)) && s.actor.Can(event.TeamID, models.Viewer)
	}
}

// hearsFromAfar reports whether the event ends a request of the actor's, in a team that the scope does not follow.
func (s scope) hearsFromAfar(event models.Event) bool {
	return s.own && event.NewsFor == s.actor.Name && s.teamID != "" && s.teamID != event.TeamID
}

// doubts reports whether the event may have changed what the actor may see.
func (s scope) doubts(event models.Event) bool {
	switch event.Type {
	case models.EventSignedOut, models.EventPasswordSet:
		return event.Actor == s.actor.Name
	case models.EventUserDisabled, models.EventAdminChanged:
		return true
	case models.EventMemberRemoved, models.EventTokenRevoked:
		return !s.actor.Admin
	case models.EventMemberAdded:
		return !s.actor.Admin && s.teamID == ""
	}
	// It has not heard who has joined or left that team.
	return s.hearsFromAfar(event)
}

// covers reports whether s shows all that other does.
func (s scope) covers(other scope) bool {
	return s.actor.Admin || !other.unlimited() &&
		!slices.ContainsFunc(other.teamIDs(), func(id string) bool { return !s.actor.Can(id, models.Viewer) })
}

func (s scope) unlimited() bool { return s.actor.Admin && s.teamID == "" }

func (s scope) teamIDs() []string {
	if s.teamID != "" {
		return []string{s.teamID}
	}
	return s.actor.TeamIDs()
}
