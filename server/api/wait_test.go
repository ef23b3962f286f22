package api_test

import "testing"

func TestPreferWaitHoldsAChangeUntilItEnds(t *testing.T) {
	p := newPortal(t)
	accepted, answered := p.Committed(), make(chan reply)
	go func() { answered <- p.call("POST", requests, environment, "Prefer: wait=60") }()
	<-accepted
	p.Settle()
	(<-answered).is(200).hasHeader("Preference-Applied", "wait=60").hasHeader("Retry-After", "").has("state", "succeeded")
}

func TestPreferWaitRunsOut(t *testing.T) {
	p := newPortal(t)
	p.call("PUT", resources+"/data", volume, "Prefer: wait=1").is(202).hasHeader("Retry-After", "1").has("state", "queued")
}

func TestShutdownGivesHeldAnswers(t *testing.T) {
	p := newPortal(t)
	accepted, answered := p.Committed(), make(chan reply)
	go func() { answered <- p.call("PUT", resources+"/data", volume, "Prefer: wait=300") }()
	<-accepted
	close(p.stopping)
	p.get((<-answered).is(202).request(), "Prefer: wait=300").has("state", "queued")
}

func TestHowPreferIsRead(t *testing.T) {
	p := newPortal(t)
	ended := p.build()
	for header, applied := range map[string]string{
		"wait=10": "wait=10", `respond-async, WAIT = "10"`: "wait=10", "wait=99999999999999999999": "wait=300",
		"wait=0": "", "wait=-1": "", "wait=soon": "", "await=10": "",
	} {
		p.get(ended, "Prefer: return=minimal", "Prefer: "+header).hasHeader("Preference-Applied", applied)
	}
}
