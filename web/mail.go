package web

import (
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
)

const (
	mailChoiceRoute = "/account/mail"
	mailLogRoute    = "/admin/mail"
)

func (s *site) mountMail(router *gin.Engine) {
	router.GET(mailChoiceRoute, s.signedIn(s.mailChoice))
	router.POST(mailChoiceRoute, s.signedIn(s.chooseMail))
	router.GET(mailLogRoute, s.inConsole(s.mailLog))
	router.POST(mailLogRoute, s.inConsole(s.testMail))
}

var topicFields = map[models.Topic]field{
	models.TopicSucceeded: {label: "A request of mine succeeds"},
	models.TopicFailed:    {label: "A request of mine fails", hint: "Also when it is rejected, or someone else cancels it."},
	models.TopicLease:     {label: "A lease is about to end, or has ended", hint: "For what you own, and for what in your teams has no owner who can be told."},
	models.TopicApproval:  {label: "A request wants approval"},
	models.TopicStuck:     {label: "Work is stuck", hint: "One message for each cause, however many requests it holds up."},
}

// mailTopics are those that the visitor may be told of.
func (f *frame) mailTopics() (topics []models.Topic) {
	for _, topic := range models.Topics {
		if f.actor.Admin || !topic.ForAdmins() {
			topics = append(topics, topic)
		}
	}
	return topics
}

func (s *site) mailChoice(v *visit) error {
	user, err := v.db.User(v.actor.Name)
	if err != nil {
		return err
	}
	choice, err := v.db.MailChoice(user)
	if err != nil {
		return err
	}
	f := newForm(url.Values{"email": {user.Email}})
	for topic, wanted := range choice.Topics {
		f.tick(string(topic), wanted)
	}
	return s.showMailChoice(v, f)
}

func (s *site) chooseMail(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	change := models.MailChoice{Email: new(f.Get("email")), Topics: map[models.Topic]bool{}}
	for _, topic := range v.mailTopics() {
		change.Topics[topic] = f.holds(string(topic), ticked)
	}
	err = s.Store.Write(v.ctx, func(tx *models.Tx) error {
		_, err := tx.ChooseMail(v.actor, v.actor.Name, change)
		return err
	})
	if f.refuse(err) {
		return s.showMailChoice(v, f)
	} else if err != nil {
		return err
	}
	return v.redirect(mailChoiceRoute + "?saved=mail")
}

func (s *site) showMailChoice(v *visit, f *form) error {
	return v.show(f.status(), "E-mail", mailChoicePage(f, v.mailTopics(), s.Store.Mailing(), v.Query("saved") != ""))
}
