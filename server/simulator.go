package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/simcloud"
)

type simcloudCommand struct {
	Listen string `default:"127.0.0.1:8081" env:"-" help:"Address to serve on."`
	Data   string `default:"./simcloud-data" env:"-" help:"Folder for its state and its clouds.yaml."`
}

func (c *simcloudCommand) Run() (err error) {
	ctx, stop := untilSignalled()
	defer stop()
	cloud, err := simcloud.New(simcloud.Options{Dir: c.Data})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cloud.Close()) }()
	listener, err := listen(ctx, c.Listen)
	if err != nil {
		return err
	}
	base, path := localURL(listener.Addr().String()), filepath.Join(c.Data, "clouds.yaml")
	// Renamed into place, since scripts wait for the file to appear.
	if err := os.WriteFile(path+".new", simcloud.CloudsYAML(base), 0o600); err != nil {
		return err
	}
	if err := os.Rename(path+".new", path); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(os.Stdout, "A simulated OpenStack is at %s. To use it:\n\n    export OS_CLIENT_CONFIG_FILE=%q OS_CLOUD=simcloud\n\n", base, path); err != nil {
		return err
	}
	return serveHTTP(ctx, listener, nil, cloud, slog.Default())
}

// embedSimulator serves a simulated cloud on a loopback port of its own, so that the rest of the
// process cannot tell it from a real one. It closes the cloud when it stops, or fails.
func embedSimulator(ctx context.Context, cloud *simcloud.Cloud) (config cloudconfig.Config, stop func(), err error) {
	listener, err := listen(ctx, "127.0.0.1:0")
	if err != nil {
		return config, nil, errors.Join(err, cloud.Close())
	}
	server := &http.Server{Handler: cloud, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener)                                        //nolint:errcheck // its failure shows as a cloud that is down
	stop = func() { _ = errors.Join(server.Close(), cloud.Close()) } // all that it answered is on disk already
	if config, err = cloudconfig.Parse(simcloud.CloudsYAML(localURL(listener.Addr().String())), "simcloud"); err != nil {
		stop()
	}
	return config, stop, err
}
