package client

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/slipway-portal/slipway/models/spec"
)

// Blueprint is an entry of the catalog. A resource of the kind environment is an instance of one.
type Blueprint struct {
	received
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Version     string `json:"version"`
	// Parameters is a JSON Schema.
	Parameters json.RawMessage     `json:"parameters"`
	Plans      []BlueprintPlan     `json:"plans"`
	Resources  []BlueprintResource `json:"resources"`
}

// BlueprintPlan is a named choice of a blueprint's parameters.
type BlueprintPlan struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// An environment may set the parameters in Defaults otherwise, and not those in Fixed.
	Defaults map[string]any `json:"defaults"`
	Fixed    map[string]any `json:"fixed"`
}

// BlueprintResource is one part of a blueprint.
type BlueprintResource struct {
	Name string    `json:"name"`
	Kind spec.Kind `json:"kind"`
}

// Blueprints lists the catalog.
func (c *Client) Blueprints(ctx context.Context) iter.Seq2[*Blueprint, error] {
	return list[Blueprint](ctx, c, get("blueprints"))
}
