package shipping

import (
	"net/http"
	"strings"
	"testing"

	"webmcpd/testsites/harness/await"
	"webmcpd/testsites/suites/bridge/redistest"
	"webmcpd/testsites/suites/shipping/authority"
)

func acmeFlags(t *testing.T, pebble *authority.Authority, more ...string) []string {
	return append([]string{"--acme-agree", "--acme-directory", pebble.Directory, "--acme-ca", tempFile(t, pebble.DirectoryPEM)}, more...)
}

func TestADomainGetsOneCertificateThatOutlastsARestart(t *testing.T) {
	https, plain, admin := freeAddress(t), freeAddress(t), freeAddress(t)
	// Nothing listens where TLS-ALPN is validated, so the HTTP listener has to answer.
	pebble := authority.Start(t, authority.Options{HTTPPort: portOf(plain), HTTPSPort: portOf(plain)})
	flags := acmeFlags(t, pebble, "--upstream", titled(t, "Wiki"), "--domain", "Wiki.test.", "--http-listen", plain,
		"--storage", t.TempDir(), "--admin", admin, "--acme-email", "operator@wiki.test")
	origin := "https://" + named("wiki.test", https)

	first := serve(t, https, flags...)
	page := awaitPage(t, pebble.Roots, origin)
	if wantText(t, page.text, bootTag, origin+"/next"); page.ProtoMajor != 2 {
		t.Errorf("spoke %s", page.Proto)
	}
	if moved := get(t, "http://"+named("wiki.test", plain)+"/a%2Fb?c=d;e"); moved.Header.Get("Location") != origin+"/a%2Fb?c=d;e" {
		t.Errorf("redirected to %q", moved.Header.Get("Location"))
	}
	wantText(t, get(t, "http://"+admin+"/metrics").text, `webmcpd_certificate_expiry_timestamp_seconds{name="wiki.test"} 1.`)
	orders := pebble.Orders()
	if _, err := try(visitor(pebble.Roots), "https://"+named("other.test", https)); err == nil {
		t.Error("a name that is not configured got a certificate")
	}
	first.stop()

	serve(t, https, flags...)
	if again := awaitPage(t, pebble.Roots, origin); !again.TLS.PeerCertificates[0].Equal(page.TLS.PeerCertificates[0]) || pebble.Orders() != orders {
		t.Errorf("%d more orders", pebble.Orders()-orders)
	}
}

func TestReplicasShareOneCertificateThroughRedis(t *testing.T) {
	validated, other := freeAddress(t), freeAddress(t)
	pebble := authority.Start(t, authority.Options{HTTPPort: portOf(validated), HTTPSPort: portOf(validated)})
	redis := redistest.Start(t)
	redis.Stop()
	flags := acmeFlags(t, pebble, "--upstream", titled(t, "Wiki"), "--domain", "wiki.test", "--redis", redis.URL)
	serve(t, other, flags...).awaitLog("cannot be obtained", 1)
	serve(t, validated, flags...)
	redis.Restart()

	one := awaitPage(t, pebble.Roots, "https://"+named("wiki.test", validated)).TLS.PeerCertificates[0]
	two := awaitPage(t, pebble.Roots, "https://"+named("wiki.test", other)).TLS.PeerCertificates[0]
	if !one.Equal(two) || pebble.Orders() != 1 {
		t.Errorf("%d orders", pebble.Orders())
	}
	redis.Stop()
	if _, err := try(visitor(pebble.Roots), "https://"+named("wiki.test", other)); err != nil {
		t.Errorf("without Redis: %v", err)
	}
}

func TestCertificatesFollowThePolicysSites(t *testing.T) {
	https := freeAddress(t)
	pebble := authority.Start(t, authority.Options{HTTPPort: portOf(https), HTTPSPort: portOf(https)})
	sites := "sites:\n  - {host: wiki.test, upstream: " + titled(t, "Wiki") + "}\n"
	file := tempFile(t, sites)
	p := serve(t, https, acmeFlags(t, pebble, "--policy", file, "--storage", t.TempDir())...)
	wantText(t, awaitPage(t, pebble.Roots, "https://"+named("wiki.test", https)).text, "Wiki")

	write(t, file, "sites:\n  - {host: blog.test, upstream: "+titled(t, "Blog")+"}\n")
	p.awaitLog("policy reloaded", 1)
	wantText(t, awaitPage(t, pebble.Roots, "https://"+named("blog.test", https)).text, "Blog")
	if _, err := try(visitor(pebble.Roots), "https://"+named("wiki.test", https)); err == nil {
		t.Error("the site that was removed still has its certificate")
	}
}

func TestOwnCertificateFilesAreReloaded(t *testing.T) {
	https := freeAddress(t)
	cert, key, oldRoots := authority.SelfSigned(t, "wiki.test")
	asNotepadSavesIt := "\ufeff" + strings.ReplaceAll(cert, "\n", "\r\n")
	certFile, keyFile := tempFile(t, asNotepadSavesIt), tempFile(t, key)
	p := serve(t, https, "--upstream", titled(t, "Wiki"), "--domain", "wiki.test", "--tls-cert", certFile, "--tls-key", keyFile)
	origin := "https://" + named("wiki.test", https)
	runIn(t, ".", binary, "health", "--listen", https)

	cert, key, newRoots := authority.SelfSigned(t, "wiki.test")
	write(t, certFile, cert)
	await.Until(t, "the mismatch to be seen", func() bool {
		if page, err := try(visitor(oldRoots), origin); err != nil || page.StatusCode != http.StatusOK || page.ProtoMajor != 2 {
			t.Fatalf("with half of the new pair: %v, %v", page.Response, err)
		}
		return strings.Contains(p.log(), "the old certificate stays")
	})
	write(t, keyFile, key)
	wantText(t, awaitPage(t, newRoots, origin).text, bootTag)
}
