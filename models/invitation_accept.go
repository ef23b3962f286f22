package models

import (
	"context"
	"fmt"

	"github.com/slipway-portal/slipway/models/password"
)

var errNoInvitation = Errorf(CodeNotFound, "This invitation has been used, has expired or was revoked. Ask an owner of the team for a new one.")

// OpenInvitation returns the invitation that a secret opens, and its team's name. It does not use it up.
func (r Reader) OpenInvitation(secret string) (invitation *Invitation, teamName string, err error) {
	if invitation, err = one[Invitation](r.unexpired(secret), errNoInvitation); err != nil {
		return nil, "", err
	}
	names, err := r.TeamNames([]string{invitation.TeamID})
	return invitation, names[invitation.TeamID], err
}

// AcceptInvitation adds a user to the invitation's team. For a member it is refused, and stays
// good for the person that it was meant for.
func (tx *Tx) AcceptInvitation(userName, secret string) (*Team, error) {
	user, err := tx.User(userName)
	if err != nil {
		return nil, err
	}
	invitation, err := one[Invitation](tx.unexpired(secret), errNoInvitation)
	if err != nil {
		return nil, err
	}
	team, err := tx.lockTeam(invitation.TeamID)
	if err != nil {
		return nil, err
	}
	if _, err := tx.member(team, user.Name); err == nil {
		return nil, Errorf(CodeConflict, "You are in %s already. The invitation is still good for someone else.", team.Name)
	} else if CodeOf(err) != CodeNotFound {
		return nil, err
	}
	if err := tx.spend(invitation, errNoInvitation); err != nil {
		return nil, err
	}
	message := fmt.Sprintf("Joined as %s, invited by %s", invitation.Role, invitation.CreatedBy)
	_, err = tx.addMember(team, user, invitation.Role, user.Name, message)
	return team, err
}

// Register makes an account for the holder of an invitation, accepts it and signs them in. It
// returns the secret of that sign-in.
func (s *Store) Register(ctx context.Context, invitation string, with Login) (team *Team, secret string, err error) {
	// Strangers get no further, so they can neither try out names nor make us hash.
	if _, _, err := s.Read(ctx).OpenInvitation(invitation); err != nil {
		return nil, "", err
	}
	faults := checkUserName(foldName(with.Name))
	if err := password.Check(with.Password); err != nil {
		faults.Add("password", "%v", err)
	}
	if err := faults.Err(); err != nil {
		return nil, "", err
	}
	hash, err := password.Hash(ctx, with.Password)
	if err != nil {
		return nil, "", err
	}
	err = s.Write(ctx, func(tx *Tx) error {
		user, err := tx.CreateUser(with.Name, false)
		if err != nil {
			return err
		}
		if err := tx.db.Model(user).Update("password_hash", hash).Error; err != nil {
			return err
		}
		if team, err = tx.AcceptInvitation(user.Name, invitation); err != nil {
			return err
		}
		secret, err = tx.startSignIn(user, ByPassword, with.Address, SignInLife)
		return err
	})
	return team, secret, err
}
