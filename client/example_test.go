package client_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

func Example() {
	ctx := context.Background()
	portal, err := client.New(client.Config{URL: os.Getenv("SLIPWAY_URL"), Token: os.Getenv("SLIPWAY_TOKEN")})
	if err != nil {
		log.Fatal(err)
	}
	team := portal.Team("default")

	volume, err := client.Define("data", &spec.Volume{SizeGB: 10})
	if err != nil {
		log.Fatal(err)
	}
	request, err := team.Put(ctx, volume, client.Options{IfNoneMatch: "*"})
	if err != nil {
		log.Fatal(err) // refused: nothing was stored
	}
	if _, err := portal.Wait(ctx, request.ID); err != nil {
		log.Fatal(err)
	}

	for resource, err := range team.Resources(ctx, client.ResourceFilter{Kind: spec.KindVolume}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(resource.Name, resource.Outputs["volume_id"])
	}
}
