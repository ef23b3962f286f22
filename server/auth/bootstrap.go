package auth

import (
	"context"

	"github.com/slipway-portal/slipway/models"
)

// Bootstrap makes the user admin and the team default, unless they exist, and ends the sign-ins by
// any way that is now off. It returns the route of a fresh one-time sign-in link until admin has a
// password or, where there are none, has signed in; after that, "".
func (a *Auth) Bootstrap(ctx context.Context) (route string, err error) {
	err = a.store.Exclusively(ctx, func(ctx context.Context) error {
		return a.store.Write(ctx, func(tx *models.Tx) error {
			if err := tx.KeepSignInsBy(a.options.Ways.Methods()); err != nil {
				return err
			}
			admin, err := tx.User(models.FirstAdmin)
			if models.CodeOf(err) == models.CodeNotFound {
				admin, err = createAdmin(tx)
			}
			if err != nil || admin.HasPassword() || a.options.Ways.NoPasswords && admin.LastAddress != "" {
				return err
			}
			route, err = link(tx, admin.Name)
			return err
		})
	})
	return route, err
}

// Recover returns the route of a one-time sign-in link for any user. It is for the operator, whose
// authority is that they can open the database.
func Recover(ctx context.Context, store *models.Store, userName string) (route string, err error) {
	err = store.Write(ctx, func(tx *models.Tx) error {
		route, err = link(tx, userName)
		return err
	})
	return route, err
}

func createAdmin(tx *models.Tx) (*models.User, error) {
	admin, err := tx.CreateUser(models.FirstAdmin, true)
	if err != nil {
		return nil, err
	}
	team, err := tx.Team(models.System, models.DefaultTeam, models.Owner)
	if models.CodeOf(err) == models.CodeNotFound {
		team, err = tx.CreateTeam(models.System, models.DefaultTeam)
	}
	if err != nil {
		return nil, err
	}
	_, err = tx.SetMember(models.System, team, admin.Name, models.Owner)
	return admin, err
}

func link(tx *models.Tx, userName string) (string, error) {
	secret, err := tx.CreateSignInLink(models.System, userName)
	if err != nil {
		return "", err
	}
	return models.SignInLinkRoute(secret), nil
}
