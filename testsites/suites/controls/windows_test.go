package controls_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestANewWindowIsFollowedOrReported(t *testing.T) {
	p := open(t, `<nav><a href=/fares target=fares>Fares</a> <a href=/stops onclick="window.open(this.href, 'w', 'width=500'); return false">Stops</a></nav>
		<form method=post action=/report target=_blank><input type=hidden name=month value=5><button>Show report</button></form>`)
	p.expectIn(p.use("click", "Stops"), "new window", `"window":"/stops"`)
	p.expectIn(p.use("click", "Show report"), "new window", `"window":"/report"`)
	p.expectWrites("/report month=5")
	p.do("navigating", "activate_target", args{"ref": p.Find("Fares")})
	p.AwaitNavigation()
	p.expectValue("location.pathname", "/fares")
}

func TestAFormSentIntoANewFrameIsDelivered(t *testing.T) {
	p := open(t, `<form id=letter method=post action=/save target=sink><input type=hidden name=note value=Hello></form>
		<button id=go>Dispatch</button> <p id=out role=status></p>
		<script>go.onclick = () => {
			const frame = Object.assign(document.createElement('iframe'), {name: 'sink', hidden: true, src: 'javascript:false'});
			document.body.append(frame);
			frame.onload = () => { out.textContent = frame.contentWindow.location.pathname === '/save' ? 'Delivered' : 'Failed'; frame.remove(); };
			letter.submit();
		}</script>`)
	p.expectIn(p.use("click", "Dispatch"), "Delivered")
	p.expectWrites("/save note=Hello")
}

func TestARefusedDepartureIsCorrected(t *testing.T) {
	p := open(t, `<nav><a href=/about>About</a></nav><input id=note><script>onbeforeunload = (event) => event.preventDefault()</script>`)
	p.Type("#note", "draft")
	p.Stay()
	p.do("navigating", "activate_target", args{"ref": p.Find("About")})
	p.expectIn(p.contextOnceSettled().Object("last_action"), "declined", "stayed")
	if got := p.site.ReceivedAt("/about"); len(got) > 0 {
		t.Errorf("the site received %v", got)
	}
}

func attachment(name, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+name)
		_, _ = io.WriteString(w, content)
	}
}

func TestDownloads(t *testing.T) {
	long := "day,reading\n" + strings.Repeat("Monday,14.5 °C\n", 200)
	routes := http.NewServeMux()
	routes.Handle("/export", attachment("readings.csv", long))
	routes.Handle("/staff", attachment("staff.csv", "name;password\nAda;tulips\n"))
	routes.Handle("/logo", attachment("logo.png", "\x89PNG\r\n\x1a\n\x00"))
	routes.HandleFunc("/notes.txt", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Buy milk") })
	p := openWith(t, routes, `<form method=post action=/export><button>Spreadsheet</button></form>
		<nav><a href=/staff target=sink>Staff</a> <button onclick="spare.src = '/logo'">Logo</button> <a href=/notes.txt download=mine.txt>Notes</a>
		<a href="data:text/csv,a%2Cb" download=pairs.csv>Pairs</a></nav> <iframe name=sink hidden></iframe> <iframe id=spare hidden></iframe>
		<button onclick="const a = Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['x,y'])), download: 'made.csv'});
			a.click(); window.URL.revokeObjectURL(a.href)">Table</button>`)
	p.CDP("Page.setDownloadBehavior", args{"behavior": "allow", "downloadPath": t.TempDir()}, nil)
	p.expectIn(p.use("click", "Staff"), `"name":"staff.csv"`, `Ada;[redacted]`)
	p.expectIn(p.use("click", "Logo"), `"name":"logo.png"`, `"size":9`, "cannot be read")
	p.expectIn(p.use("click", "Notes"), `"name":"mine.txt"`, `"text":"Buy milk"`)
	p.expectIn(p.use("click", "Pairs"), `"name":"pairs.csv"`, `"text":"a,b"`)
	p.expectIn(p.use("click", "Table"), `"name":"made.csv"`, `"size":3`, `"text":"x,y"`)

	p.Approve("navigating", "activate_target", args{"ref": p.Find("Spreadsheet")})
	context := p.contextOnceSettled()
	p.expectIn(context, `"name":"readings.csv"`, "a file to download")
	part := context.Object("download")
	parts := []string{part.String("text")}
	for part.String("next") != "" {
		part = p.Expect("ok", "read_target", args{"ref": part.String("ref"), "cursor": part.String("next")})
		parts = append(parts, part.String("text"))
	}
	text := strings.Join(parts, "")
	if text != long {
		t.Errorf("read %d bytes of %d", len(text), len(long))
	}
	p.expectWrites("/export ")
}
