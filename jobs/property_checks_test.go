package jobs_test

import (
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// ledger is the test's own account of what may be destroyed, and of what may not be touched.
type ledger struct {
	// origins has the first request of each one's line of retries, and makers that of each resource.
	origins, makers map[string]string
	// spent holds the rows, resources and orphans that a person has agreed to lose, by ID.
	spent map[string]bool
	// judged holds the requests whose end has been checked.
	judged map[string]bool
	// strangers has how each looked at first, by its path, and foreign counts them.
	strangers map[string]map[string]any
	foreign   census
}

func newLedger() ledger {
	return ledger{origins: map[string]string{}, makers: map[string]string{}, spent: map[string]bool{}, judged: map[string]bool{}}
}

// enter notes what a request that was accepted allows to be lost.
func (h *history) enter(request *models.Request, origin string, allowsReplace bool) {
	h.origins[request.ID] = origin
	_, rows := standing(h.t, h.Portal)
	for _, change := range request.Changes {
		if h.makers[change.ResourceID] == "" {
			h.makers[change.ResourceID] = origin
		}
		if request.RollsBack && h.makers[change.ResourceID] == origin {
			h.spent[change.ResourceID] = true
		}
		for _, row := range rows {
			if row.ResourceID == change.ResourceID && !row.Wanted && (allowsReplace || change.Verb == models.VerbDelete) {
				h.spent[row.ID] = true
			}
		}
	}
}

// checkCall sees each call before the cloud does.
func (h *history) checkCall(r *http.Request) {
	for at := range h.strangers {
		if r.Method != http.MethodGet && strings.Contains(r.URL.Path, path.Base(at)) {
			h.t.Errorf("a stranger's object was touched: %s %s", r.Method, r.URL.Path)
		}
	}
	holder, holdsData := map[string]infra.Type{"volumes": "volume", "servers": "server", "instances": "database_instance"}[path.Base(path.Dir(r.URL.Path))]
	if r.Method != http.MethodDelete || !holdsData {
		return
	}
	rows, err := h.Read(r.Context()).ObjectsByCloudID([]string{path.Base(r.URL.Path)})
	if err != nil {
		h.t.Error(err)
	}
	for _, row := range rows {
		// What waits for a consumer is taken back if that goes before it is ready.
		deferred := row.PlacedBy != ""
		neverReady := row.State == models.ObjectDiscarding || deferred && !row.Wanted && row.ReadyAt == nil
		ofAPool := strings.HasPrefix(string(row.Ref), "fleet-") || strings.HasPrefix(string(row.Ref), "shop-app-")
		asked := !row.Wanted && (ofAPool || h.spent[row.ID] || h.spent[row.ResourceID] || h.spent[row.CloudID])
		if row.Type == holder && !neverReady && !asked {
			h.t.Errorf("%s (%s) was destroyed unasked", row.Title(), row.CloudID)
		}
	}
}

func (h *history) checkRequests() {
	idle := len(h.Jobs()) == 0
	page, err := h.Read(h.t.Context()).Requests(models.RequestFilter{Paging: models.Paging{Limit: 10}})
	if err != nil {
		h.t.Fatal(err)
	}
	for _, request := range page.Items {
		switch {
		case request.Ended():
			h.checkEnd(request)
		case !idle:
		case request.Waiting.Reason == "" || request.Waiting.Detail == "":
			h.t.Errorf("%s waits for no reason: %+v", request.Title(), request)
		case !h.paused && h.Now().After(request.Deadline):
			h.t.Errorf("%s has outlived its deadline: %+v", request.Title(), request)
		}
	}
}

func (h *history) checkEnd(request *models.Request) {
	if h.judged[request.ID] {
		return
	}
	h.judged[request.ID] = true
	h.tell("%s has ended: %s %+v", request.Title(), request.State, request.Failure)
	if failure := request.Failure; failure != nil {
		if failure.Message == "" || failure.Advice == "" {
			h.t.Errorf("%s ended with no cause or no next step: %+v", request.Title(), failure)
		}
		return
	}
	resources, _ := standing(h.t, h.Portal)
	for _, resource := range resources {
		changed := slices.ContainsFunc(request.Changes, func(c *models.Change) bool { return c.ResourceID == resource.ID && !c.Along })
		if changed && resource.LastRequestID == request.ID && !resource.State.Built() {
			h.t.Errorf("%s has succeeded, and %s is %s", request.Title(), resource.Name, resource.State)
		}
	}
}

// checkCloud is for when all is quiet.
func (h *history) checkCloud() {
	resources, _ := standing(h.t, h.Portal)
	for _, resource := range resources {
		if resource.State.Busy() {
			h.t.Errorf("%s is %s, and no request is at work on it", resource.Name, resource.State)
		}
	}
	for _, finding := range audit(h.t, h.Portal, h.foreign) {
		if !h.mayAbandon || !strings.HasPrefix(finding, "no row") {
			h.t.Error(finding)
		}
	}
}

func (h *history) plantStrangers() {
	h.strangers, h.foreign = plantLookalikes(h.Portal), h.Cloud.Census()
}

func (h *history) checkStrangers() {
	for at, was := range h.strangers {
		if now := h.Outside(http.MethodGet, at, ""); !reflect.DeepEqual(was, now) {
			h.t.Errorf("a stranger's object went from %v to %v", was, now)
		}
	}
}
