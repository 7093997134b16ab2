package api

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync"
	"testing"

	"webmcpd/policy"
	"webmcpd/proxy/api/health"
	"webmcpd/proxy/api/memory"
	"webmcpd/synth"
	"webmcpd/synth/page"
)

func TestTwoHundredPeopleBehindOneAddressAreAdmitted(t *testing.T) {
	const people, requestsPerCall = 200, 5
	limits, office := newLimits(callCPU, maxCallWait), netip.MustParseAddr("192.0.2.1")
	for range requestsPerCall {
		var underWay []func()
		for person := range people {
			release, ok := limits.enter(office)
			if !ok {
				t.Fatalf("person %d was refused", person)
			}
			underWay = append(underWay, release)
		}
		for _, release := range underWay {
			release()
		}
	}
}

func TestAnOfficesReportsAreAnsweredOverASlowLinkWhileCallsHaveAllThatTheyMay(t *testing.T) {
	const people = 200
	for range cap(callCPU) {
		callCPU <- struct{}{}
		defer func() { <-callCPU }()
	}
	for _, cost := range []int{16 << 20, 16 << 20, 16 << 20, page.MaxCost} {
		var job memory.Job
		defer job.Release()
		if err := job.Reserve(t.Context(), cost); err != nil {
			t.Fatal(err)
		}
	}
	a := newAPI(t, Options{})
	var answered sync.WaitGroup
	var links []*io.PipeWriter
	for range people {
		body, link := io.Pipe()
		links = append(links, link)
		answered.Go(func() {
			defer body.Close()
			request, answer := httptest.NewRequest(http.MethodPost, Prefix+"call?report", body), httptest.NewRecorder()
			request.Header.Set(callHeader, "1")
			a.ServeHTTP(answer, request)
			if answer.Code != http.StatusOK {
				t.Errorf("a report got %d", answer.Code)
			}
		})
		_, _ = io.WriteString(link, smallCall)
	}
	// No body has ended yet, so all are under way at once.
	for _, link := range links {
		link.Close()
	}
	answered.Wait()
}

func TestARefusalIsCountedAndSparesReports(t *testing.T) {
	handler := newCallHandler(synth.New(policy.Default()), Options{ClientAddr: peerAddr})
	post := func(address string) int {
		request, answer := httptest.NewRequest(http.MethodPost, address, nil), httptest.NewRecorder()
		request.Header.Set(callHeader, "1")
		handler.ServeHTTP(answer, request)
		return answer.Code
	}
	for range maxPerVisitor {
		handler.limits.enter(peerAddr(httptest.NewRequest(http.MethodPost, "/", nil)))
	}
	before := health.Total(health.Limit)
	call, report := post("/call"), post("/call?report")
	if call != http.StatusTooManyRequests || report == call || health.Total(health.Limit) != before+1 {
		t.Errorf("a call got %d and a report %d, with %d refusals", call, report, health.Total(health.Limit)-before)
	}
}
