package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gorilla/websocket"

	"github.com/slipway-portal/slipway/models"
)

func (a *api) eventRoutes() {
	register(a, route{
		id: "list-events", summary: "List events, oldest first; with a WebSocket upgrade, stream them",
		method: http.MethodGet, path: "/events", held: true, divert: a.stream,
	}, a.listEvents)
}

type eventView struct {
	Seq      int64     `json:"seq" doc:"Rises in the order of commit"`
	Time     time.Time `json:"time"`
	Type     string    `json:"type" example:"request.accepted"`
	Team     *string   `json:"team" doc:"Null for what concerns the whole portal"`
	Actor    string    `json:"actor"`
	Request  *string   `json:"request" doc:"An ID"`
	Resource *string   `json:"resource" doc:"A name"`
	State    *string   `json:"state"`
	Message  string    `json:"message"`
}

// EncodeEvent returns what marshals to an event's JSON, so that streams say the same as lists.
func EncodeEvent(event models.Event, teamName string) any { return viewEvent(event, teamName) }

func viewEvent(e models.Event, teamName string) eventView {
	return eventView{e.Seq, e.Time.UTC(), e.Type, orNull(teamName), e.Actor, orNull(e.RequestID), orNull(e.Resource), orNull(e.State), e.Message}
}

func (a *api) stream(ctx huma.Context, next func(huma.Context)) {
	if c := humagin.Unwrap(ctx); websocket.IsWebSocketUpgrade(c.Request) {
		a.Stream.ServeHTTP(c.Writer, c.Request)
		return
	}
	next(ctx)
}

type eventFilter struct {
	Team     string `query:"team" doc:"All the teams that you can see unless set"`
	Request  string `query:"request" doc:"Only those of the request with this ID"`
	Resource string `query:"resource" doc:"Only those of resources with this name"`
	Last     int    `query:"last" minimum:"0" maximum:"500" doc:"Only this many, from the end, in one page"`
	After    int64  `query:"after" minimum:"0" doc:"The seq of the last event that you have"`
	Clouds   bool   `query:"clouds" doc:"For a stream only: also tell when what a cloud offers changes"`
	Own      bool   `query:"own" doc:"For a stream only: also tell when a request of yours ends in another team"`
	Paging
}

func (in *eventFilter) parse(db models.Reader, actor models.Actor) (models.EventFilter, error) {
	filter := models.EventFilter{After: in.After, Limit: in.Limit, RequestID: in.Request, Resource: in.Resource}
	if in.Last > 0 {
		filter.Newest, filter.Limit = true, in.Last
	}
	if strings.ContainsRune(in.Request+in.Resource, 0) || !utf8.ValidString(in.Request+" "+in.Resource) {
		return filter, models.Invalid("query", "request and resource must be plain text")
	}
	if in.Clouds {
		return filter, models.Invalid("clouds", "is only for a stream")
	}
	if in.Own {
		return filter, models.Invalid("own", "is only for a stream")
	}
	if in.Team != "" {
		team, err := db.Team(actor, in.Team, models.Viewer)
		if err != nil {
			return filter, err
		}
		filter.TeamIDs = []string{team.ID}
	} else {
		filter.TeamIDs, filter.AllTeams = actor.TeamIDs(), actor.Admin
	}
	if in.Cursor != "" {
		last, err := strconv.ParseInt(in.Cursor, 10, 64)
		if err != nil {
			return filter, errCursor
		}
		filter.After = max(filter.After, last)
	}
	return filter, nil
}

func (a *api) listEvents(ctx context.Context, c *call, in *eventFilter) (*answer[list[eventView]], error) {
	db := a.Store.Read(ctx)
	filter, err := in.parse(db, c.actor)
	if err != nil {
		return nil, err
	}
	if c.wait > 0 {
		held, release := a.holding(ctx, time.Duration(c.wait)*time.Second)
		defer release()
		if err := a.Store.AwaitEvent(held, filter); err != nil && held.Err() == nil {
			return nil, err
		}
	}
	events, more, err := db.Events(filter)
	if err != nil {
		return nil, err
	}
	if filter.Newest {
		slices.Reverse(events)
		more = false
	}
	teams, err := db.TeamNames(viewsOf(events, func(e models.Event) string { return e.TeamID }))
	if err != nil {
		return nil, err
	}
	page := models.Page[models.Event]{Items: events}
	if more {
		page.Next = strconv.FormatInt(events[len(events)-1].Seq, 10)
	}
	return listOf(page, func(e models.Event) eventView { return viewEvent(e, teams[e.TeamID]) }), nil
}
