//go:build bench

package tasks

import (
	"testing"

	"webmcpd/testsites/browser"
	"webmcpd/testsites/front"
	"webmcpd/testsites/realapp"
)

func TestMain(m *testing.M) { browser.Main(m) }

func TestTasks(t *testing.T) {
	for _, kind := range Kinds {
		t.Run(string(kind), func(t *testing.T) {
			app := realapp.Start(t, kind)
			site, login := front.URL(t, app.URL), browser.Open(t, browser.Native)
			app.Login(login, site.URL)
			for _, task := range On(kind, Twelve) {
				t.Run(task.ID, func(t *testing.T) {
					login.Goto(site.URL + task.Start)
					task.Run(t, app, InTab(login))
				})
			}
		})
	}
}
