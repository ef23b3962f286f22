// Package server wires the process: the store, the job pool, the pages and the API.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/auth"
)

// Commands is the operator's command line.
type Commands struct {
	Serve       serveCommand       `cmd:"" default:"withargs" help:"Run the portal. This is the default."`
	Check       checkCommand       `cmd:"" help:"Sign in to each cloud, and say what Slipway may do there."`
	SignInLink  signInLinkCommand  `cmd:"" help:"Print a one-time sign-in link, for when a password is lost."`
	TestMail    testMailCommand    `cmd:"" help:"Send one mail with these settings, and say what the mail server answered."`
	Backup      backupCommand      `cmd:"" help:"Write a consistent copy of the database and its key ring, also while the portal serves."`
	MigrateData migrateDataCommand `cmd:"" help:"Move a stopped installation from the SQLite file in --data to the empty database at --database-url."`
	Keys        keysCommand        `cmd:"" help:"Show or rotate the key ring that seals stored secrets."`
	Blueprint   blueprintCommand   `cmd:"" help:"Check blueprints, or print a built-in one."`
	Health      healthCommand      `cmd:"" help:"Exit 0 if the portal that runs with these settings is ready."`
	Simcloud    simcloudCommand    `cmd:"" help:"Run the simulated OpenStack alone, and write its clouds.yaml."`
	Version     versionCommand     `cmd:"" help:"Print the version of this binary."`
}

type serveCommand struct{ Settings }

func (c *serveCommand) Run() error {
	configs, err := c.cloudConfigs() // first, so that Ctrl-C still ends a password prompt
	if err != nil {
		return err
	}
	ctx, stop := untilSignalled()
	defer stop()
	return stopInTime(ctx, func() error { return serve(ctx, &c.Settings, configs, os.Stdout) })
}

type checkCommand struct{ Settings }

func (c *checkCommand) Run() error {
	configs, err := c.cloudConfigs()
	if err != nil {
		return err
	}
	return checkClouds(context.Background(), os.Stdout, configs, c.policy, c.CallTimeout)
}

type signInLinkCommand struct {
	Settings
	User string `arg:"" default:"admin" env:"-" help:"Whom the link signs in."`
}

func (c *signInLinkCommand) Run() (err error) {
	ctx := context.Background()
	store, err := models.Open(ctx, models.Options{Dir: c.Data, URL: c.DatabaseURL, Guest: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	route, err := auth.Recover(ctx, store, c.User)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(os.Stdout, c.baseURL(c.Listen)+route)
	return err
}

type healthCommand struct{ Settings }

func (c *healthCommand) Run() error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.ownURL(c.Listen)+"/readyz", nil)
	if err != nil {
		return err
	}
	// Never through a proxy.
	direct := http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}} //nolint:gosec // the certificate does not name loopback, and nothing is sent
	reply, err := direct.RoundTrip(request)
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("the portal is not ready: %s", reply.Status)
	}
	return errors.Join(err, reply.Body.Close())
}
