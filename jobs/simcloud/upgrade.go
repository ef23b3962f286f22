package simcloud

// upgrade reads a state from when the cloud had one user, whom no row named. That user keeps the key
// pairs, and must sign in again.
func (s *state) upgrade() {
	s.tokens.deleteWhere("user", "")
	s.credentials.deleteWhere("user", "")
	for _, k := range s.keypairs.where("user", "") {
		s.keypairs.delete(k.key())
		k.User = demoUser.ID
		s.keypairs.put(k)
	}
}
