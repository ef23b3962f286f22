package mail

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/slipway-portal/slipway/models"
)

// A mail lists this many notes, and counts the rest.
const mostListed = 100

// wordings has, for each topic, the subject of several notes and what a note's link is for.
var wordings = map[models.Topic]struct{ several, link string }{
	models.TopicSucceeded: {"%s of your requests have succeeded", "See it"},
	models.TopicFailed:    {"%s of your requests did not succeed", "See why, and what to do"},
	models.TopicApproval:  {"%s requests want approval", "See its plan, and approve or reject it"},
	models.TopicLease:     {"%s notices of leases that end", "Extend the lease"},
	models.TopicStuck:     {"%s causes of stuck work", "See what is stuck"},
}

// Compose words a letter.
func (s *Sender) Compose(letter *models.Letter) Message {
	message := Message{ID: letter.ID, Date: letter.CreatedAt, To: letter.To.Email}
	if letter.Topic == models.TopicTest {
		message.Subject, message.Body = "[Slipway] A test", "Mail from the portal at "+s.PortalURL+" gets through.\n"
		return message
	}
	wording, count := wordings[letter.Topic], fmt.Sprint(len(letter.Notes))
	if letter.More {
		count = "Over " + count
	}
	if message.Subject = headline(letter.Notes[0]); len(letter.Notes) > 1 {
		message.Subject = fmt.Sprintf(wording.several, count)
	}
	message.Subject = oneLine("[Slipway] "+message.Subject, 150)

	var body strings.Builder
	for _, note := range letter.Notes[:min(len(letter.Notes), mostListed)] {
		if note.Topic == models.TopicStuck {
			fmt.Fprintf(&body, "%s\n\n", note.Message)
		} else {
			fmt.Fprintf(&body, "%s\nTeam: %s\n", oneLine(headline(note), 2000), note.Team)
		}
		if note.Topic == models.TopicApproval {
			fmt.Fprintf(&body, "Asked by: %s\n", note.Actor)
		}
		fmt.Fprintf(&body, "%s: %s%s\n\n", wording.link, s.PortalURL, route(note))
	}
	if left := len(letter.Notes) - mostListed; left > 0 {
		fmt.Fprintf(&body, "At least %d more are in the portal: %s/\n\n", left, s.PortalURL)
	}
	fmt.Fprintf(&body, "-- \nSent to %s by Slipway. Choose what you are told: %s/account/mail\n", letter.To.Name, s.PortalURL)
	message.Body = body.String()
	return message
}

func headline(note *models.Note) string {
	if note.Topic == models.TopicStuck {
		title, _, _ := strings.Cut(note.Message, ".\n")
		return "Stuck: " + title
	}
	// All events of a request have its title as their message.
	if what, ok := strings.CutPrefix(note.Type, "request."); ok {
		return strings.ToUpper(what[:1]) + strings.ReplaceAll(what[1:], "_", " ") + ": " + note.Message
	}
	return note.Message
}

func route(note *models.Note) string {
	switch note.Topic {
	case models.TopicStuck:
		return "/admin/stuck"
	case models.TopicLease:
		return "/teams/" + note.Team + "/resources/" + note.Resource
	default:
		return "/requests/" + note.RequestID
	}
}

// oneLine keeps text that a user or a cloud wrote from starting a line, and so a header, of its own.
func oneLine(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > most {
		line = append(line[:most-1], '…')
	}
	return string(line)
}
