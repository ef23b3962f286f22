package web

import (
	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
)

// mountAccounts adds the pages that say who people are and what they may do.
func (s *site) mountAccounts(router *gin.Engine) {
	router.GET("/sign-in", s.public(s.signInForm))
	router.POST("/sign-in", s.public(s.signIn))
	router.GET("/sign-in/link", s.public(s.signInLink))
	router.POST("/sign-in/link", s.public(s.useSignInLink))
	router.POST(keystoneRoute, s.public(s.signInWithKeystone))
	router.GET(oidcRoute, s.public(s.beginOIDC))
	router.GET(callbackRoute, s.public(s.endOIDC))
	router.POST("/sign-out", s.public(s.signOut))
	router.GET("/invitation", s.public(s.invitation))
	router.POST("/invitation", s.public(s.acceptInvitation))

	router.GET("/account", s.signedIn(s.account))
	router.POST("/account/password", s.signedIn(s.setPassword))
	router.POST("/account/sign-ins/end", s.signedIn(s.endSignIns))
	router.GET(sshKeysRoute, s.signedIn(s.sshKeys))
	router.POST(sshKeysRoute, s.signedIn(s.saveSSHKeys))
	router.POST(sshKeysRoute+"/:sshkey/delete", s.signedIn(s.deleteSSHKey))

	router.GET("/teams/:team/settings", s.inTeam(models.Viewer, s.settings))
	router.POST("/teams/:team/settings/limits", s.asAdmin(enteringTeam(models.Owner, s.setLimits)))
	router.POST("/teams/:team/settings/leases", s.asAdmin(enteringTeam(models.Owner, s.setLeases)))
	router.POST("/teams/:team/settings/allowed", s.asAdmin(enteringTeam(models.Owner, s.setAllowed)))
	router.POST("/teams/:team/settings/approval", s.asAdmin(enteringTeam(models.Owner, s.setApproval)))
	router.POST("/teams/:team/settings/members", s.inTeam(models.Owner, s.setMember))
	router.POST("/teams/:team/settings/members/:user/remove", s.inTeam(models.Owner, s.removeMember))
	router.POST("/teams/:team/settings/invitations", s.inTeam(models.Owner, s.invite))
	router.POST("/teams/:team/settings/invitations/:invitation/revoke", s.inTeam(models.Owner, s.revokeInvitation))
	router.POST("/teams/:team/settings/tokens", s.inTeam(models.Owner, s.createToken))
	router.POST("/teams/:team/settings/tokens/:token/revoke", s.inTeam(models.Owner, s.revokeToken))
	router.POST("/teams/:team/settings/tokens/:token/adopt", s.inTeam(models.Owner, s.adoptToken))
	router.POST("/teams/:team/settings/links", s.asAdmin(enteringTeam(models.Owner, s.linkTeam)))
	router.POST("/teams/:team/settings/links/:teamlink/remove", s.asAdmin(enteringTeam(models.Owner, s.unlinkTeam)))

	router.GET("/admin/teams", s.asAdmin(s.adminTeams))
	router.POST("/admin/teams", s.asAdmin(s.createTeam))
	router.POST("/admin/teams/sign-in-links", s.asAdmin(s.createSignInLink))
	router.GET(personRoute(":user"), s.asAdmin(s.adminPerson))
	router.POST(personRoute(":user"), s.asAdmin(s.changePerson))

	// A form's address stays in the address bar after a refusal, and is where signing in leads back to.
	router.GET(keystoneRoute, s.public(s.signInForm))
	router.GET("/account/sign-ins/end", s.signedIn(s.account))
	router.GET("/account/password", s.signedIn(s.account))
	router.GET(sshKeysRoute+"/:sshkey/delete", s.signedIn(s.sshKeys))
	router.GET("/teams/:team/settings/*form", s.inTeam(models.Viewer, s.settings))
	router.GET("/admin/teams/sign-in-links", s.asAdmin(s.adminTeams))
}
