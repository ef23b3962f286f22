package server

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models"
)

const (
	// keystonePatience is for all the calls of one sign-in, which a person is waiting for.
	keystonePatience = 30 * time.Second
	keystoneCalls    = 4
)

// keystone vouches for the people of one cloud.
type keystone struct {
	cloud    *openstack.Cloud
	store    *models.Store
	settings SignInSettings
	log      *slog.Logger
}

// Domain implements web.Keystone.
func (k *keystone) Domain() string { return k.settings.KeystoneDomain }

// Vouch implements web.Keystone.
func (k *keystone) Vouch(ctx context.Context, name, domain, password string) (*models.Voucher, error) {
	ctx, cancel := context.WithTimeout(ctx, keystonePatience)
	defer cancel()
	person, err := k.cloud.Identify(ctx, name, domain, cloudconfig.NewSecret(password))
	if err != nil {
		return nil, k.explain(ctx, err)
	}
	v := &models.Voucher{
		Provider: models.Keystone, Issuer: "keystone:" + k.cloud.Name(), Subject: person.ID, Life: k.settings.ProviderSignInLife,
		Name: person.Name, KnownAs: models.KeystoneLogin(person.Name, person.Domain.Name), Email: person.Email, Reach: map[string]models.Role{},
	}
	if !strings.EqualFold(person.Domain.Name, k.Domain()) {
		v.Name = v.KnownAs
	}
	var ids []string
	for _, project := range person.Projects {
		v.Projects, ids = append(v.Projects, models.KnownProject(project)), append(ids, project.ID)
	}
	// Roles take a call for each project, and some people have hundreds.
	linked, err := k.store.Read(ctx).LinkedSources(models.Keystone, ids)
	if err != nil {
		return nil, err
	}
	roles := make([][]string, len(linked))
	var calls errgroup.Group
	calls.SetLimit(keystoneCalls)
	for i, id := range linked {
		calls.Go(func() (err error) {
			roles[i], err = person.Roles(ctx, id)
			return err
		})
	}
	// Half an answer would take them out of their teams.
	if err := calls.Wait(); err != nil {
		return nil, k.explain(ctx, err)
	}
	for i, id := range linked {
		if slices.ContainsFunc(roles[i], k.works) {
			v.Reach[id] = models.Owner
		} else if len(roles[i]) > 0 {
			v.Reach[id] = models.Viewer
		}
	}
	return v, nil
}

// works reports whether a Keystone role is for more than looking.
func (k *keystone) works(role string) bool {
	return slices.ContainsFunc(k.settings.KeystoneRoles, func(working string) bool { return strings.EqualFold(strings.TrimSpace(working), role) })
}

// explain keeps Keystone's words from strangers: they may tell which names exist, and where it is.
func (k *keystone) explain(ctx context.Context, err error) error {
	switch failure := openstack.Classify(err); {
	case failure.Class != openstack.Credentials:
		k.log.WarnContext(ctx, "cannot ask Keystone who is signing in", "cloud", k.cloud.Name(), "error", err)
		return models.Errorf(models.CodeUnavailable, "Keystone is not answering, so your password could not be checked. Try again in a moment.")
	case strings.Contains(failure.Message, "password is expired"):
		return models.Errorf(models.CodeUnauthorized, "Your OpenStack password has expired. Change it there, and then sign in.")
	}
	return models.Errorf(models.CodeUnauthorized, "Keystone did not accept that name, password and domain.")
}
