package main

import (
	"io"
	"net/http"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webmcpd/proxy/mcp"
)

func setRelease(t *testing.T, name string) {
	earlier := release
	release = name
	t.Cleanup(func() { release = earlier })
}

func TestMCPClientsAreToldTheRelease(t *testing.T) {
	setRelease(t, "v1.2.3")
	address := start(t, "serve", "--mcp", "--upstream", site(t, 200, searchPage), "--policy", writeFile(t, "public: [/]"))
	transport := &sdk.StreamableClientTransport{Endpoint: address + mcp.EndpointPath}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "tests", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if got := session.InitializeResult().ServerInfo.Version; got != "v1.2.3" {
		t.Errorf("the server's version is %q", got)
	}
}

func TestAPageFromAnotherReleaseIsNotRevalidated(t *testing.T) {
	upstream := site(t, 200, searchPage, "Etag", `"same"`)
	marksOf := func(name string) (etag, boot string) {
		setRelease(t, name)
		res, err := http.Get(start(t, "serve", "--upstream", upstream, "--public-url", "http://shop.example"))
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		body, _ := io.ReadAll(res.Body)
		return res.Header.Get("Etag"), string(regexp.MustCompile(`/_webmcpd/\w+/boot\.js`).Find(body))
	}
	etag, boot := marksOf("v1.0.0")
	if otherETag, otherBoot := marksOf("v1.0.0"); otherETag != etag || otherBoot != boot {
		t.Errorf("replicas of one release differ: %s %s and %s %s", etag, boot, otherETag, otherBoot)
	}
	if nextETag, nextBoot := marksOf("v1.0.1"); nextETag == etag || nextBoot == boot {
		t.Errorf("two releases share %s or %s", etag, boot)
	}
}

func TestBuildsWithoutAVersionOfTheirOwnDifferByTheirExecutables(t *testing.T) {
	one, twin, other := writeFile(t, "one"), writeFile(t, "one"), writeFile(t, "other")
	for version, shared := range map[string]bool{"v1.0.0": true, "(devel)": false, "devel": false, "0101c00-dirty": false, "v1.0.0+dirty": false} {
		if got := buildOf(version, one); got != buildOf(version, twin) || (got == buildOf(version, other)) != shared {
			t.Errorf("%s gives %s, %s for a copy and %s for another executable", version, got, buildOf(version, twin), buildOf(version, other))
		}
	}
}
