package server

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/openstack"
)

const adminToken = "the-admin-token-of-the-tests"

// testPortal is the whole site on the simulator. Its loop and its clock move only when the test says.
type testPortal struct {
	*jobstest.Portal
	URL    string
	Router *gin.Engine
}

func startPortal(t *testing.T) *testPortal {
	t.Helper()
	portal := jobstest.New(t)
	// Many teams share it and none of their work is done, so what they reserve would soon fill the quotas.
	for service, names := range map[string][]string{
		"compute": {"instances", "cores", "ram"}, "volume": {"volumes", "gigabytes"}, "network": {"network", "subnet", "port", "router", "floatingip"},
	} {
		for _, name := range names {
			portal.Cloud.SetQuota(service, name, -1)
		}
		portal.SetKnownQuota(service, names[0], -1)
	}
	return servePortal(t, portal, &Settings{})
}

// servePortal takes the clouds that people sign in to.
func servePortal(t *testing.T, portal *jobstest.Portal, settings *Settings, clouds ...*openstack.Cloud) *testPortal {
	t.Helper()
	settings.AdminToken = adminToken
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	ways, err := settings.ways(portal.Store.Store, clouds, log)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	settings.StuckAfter = time.Minute
	site := newSite(portal.Store.Store, portal.Intake, newConsole(settings, nil, portal.Cloud), ways, settings, ctx.Done(), log)
	if _, err := site.auth.Bootstrap(ctx); err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error)
	go func() { stopped <- site.hub.Run(ctx) }()
	server := httptest.NewServer(site)
	t.Cleanup(func() {
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
		server.Close()
	})
	return &testPortal{portal, server.URL, site.router}
}
