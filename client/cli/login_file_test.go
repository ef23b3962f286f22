package cli

import "testing"

func TestAStoredTokenIsOnlyForItsPortal(t *testing.T) {
	const url = "https://portal.test/a"
	stored := login{url, "stored", "red"}
	for _, c := range []struct{ given, want login }{
		{login{}, stored},
		{login{Team: "blue"}, login{url, "stored", "blue"}},
		{login{Token: "given"}, login{url, "given", ""}},
		{login{URL: "https://PORTAL.test/a/"}, login{"https://PORTAL.test/a/", "stored", "red"}},
	} {
		if got := c.given.filledFrom(stored); got != c.want {
			t.Errorf("%v became %v, want %v", c.given, got, c.want)
		}
	}
	for _, other := range []string{"http://portal.test/a", "https://portal.test/ab", "https://portal.test", "https://portal.test:8443/a", "?"} {
		if got := (login{URL: other}).filledFrom(stored); got != (login{URL: other}) {
			t.Errorf("%s was given %v", other, got)
		}
	}
}
