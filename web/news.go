package web

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

const (
	newsRoute = "/notices"
	// More endings than this are only said to be more.
	mostNews = 99
	// backgroundHeader marks a script's fetch of a page. Nobody sees that page's notices, so it has none.
	backgroundHeader = "Slipway-Background"
)

// news is what has become of the visitor's own requests, newest first.
type news struct {
	// failures stay until they are dismissed. others are told once.
	failures, others []models.Event
	// since and until are the sequence numbers between which others were looked for.
	since, until int64
	// more is set if there are too many to count.
	more bool
}

// gatherNews reads the notices for a page, and counts them as told. since, unless it is negative,
// is where an open page has got to. own is the ID of the request whose page it is.
func (v *visit) gatherNews(since int64, own string) error {
	mark := v.newsMark()
	if since < 0 {
		since = mark.told
	}
	events, err := v.db.Endings(v.actor, since, mark.dismissed, mostNews+1)
	if err != nil {
		return err
	}
	v.news = news{since: since, until: v.seq, more: len(events) > mostNews}
	for _, event := range events[:min(len(events), mostNews)] {
		failed := event.State == string(models.RequestFailed)
		switch {
		case event.Seq > v.seq: // the page's socket will tell of it
		case slices.Contains(mark.read, event.Seq):
		case event.RequestID == own && failed:
			mark.read = append(mark.read, event.Seq)
		case event.RequestID == own:
		case failed:
			v.news.failures = append(v.news.failures, event)
		default:
			v.news.others = append(v.news.others, event)
		}
	}
	if mark.told = v.seq; len(v.news.failures) == 0 && !v.news.more {
		mark.dismissed, mark.read = v.seq, nil
	}
	v.keepNewsMark(mark)
	return nil
}

// loadNews is for a whole page, which is of use without them.
func (v *visit) loadNews() {
	if v.known && v.GetHeader(backgroundHeader) == "" && v.GetHeader("Sec-Purpose") == "" {
		_ = v.gatherNews(-1, v.ownRequest)
	}
}

// notices answers an open page with its notices as they now are.
func (*site) notices(v *visit) error {
	if v.GetHeader(backgroundHeader) == "" {
		return v.redirect("/")
	}
	since, err := strconv.ParseInt(v.Query("since"), 10, 64)
	if err != nil {
		since = -1
	}
	v.ownRequest = v.Query("own")
	if err := v.gatherNews(since, v.ownRequest); err != nil {
		return err
	}
	return v.render(http.StatusOK, newsBox(v.frame))
}

// dismissNotices drops the failures that were on show, and none that has come since.
func (*site) dismissNotices(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if until, err := strconv.ParseInt(f.Get("until"), 10, 64); err == nil {
		mark := v.newsMark()
		mark.dismissed = max(mark.dismissed, min(until, v.seq))
		v.keepNewsMark(mark)
	}
	if v.GetHeader(backgroundHeader) != "" {
		v.Status(http.StatusNoContent)
		return nil
	}
	return v.redirect(localRoute(f.Get("back")))
}

// endingTitle is the request's title, which its event has before any failure.
func endingTitle(event models.Event) (title, failure string) {
	title, failure, _ = strings.Cut(event.Message, ": ")
	return title, failure
}
