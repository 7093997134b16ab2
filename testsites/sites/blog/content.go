package blog

import "time"

type post struct{ Slug, Title, Date, Text string }

var posts = []post{
	{"offline-first-timetables", "Offline-first timetables", "2024-09-12", "Tunnels have no signal, so the app keeps a week of departures in SQLite."},
	{"sqlite-on-a-watch", "SQLite on a watch", "2024-05-03", "A small database is kinder to the battery than a radio."},
	{"readable-forms", "Readable forms", "2023-11-20", "Put each label above its field, and say what went wrong beside it."},
}

type talk struct {
	Title, Place, Fee string
	Day               time.Time
}

func talks(today time.Time) []talk {
	return []talk{
		{"Forms that forgive", "Leeds", "350", today.AddDate(0, -2, 0)},
		{"Databases in small places", "Utrecht", "500", today.AddDate(0, 0, 14)},
		{"Life without a signal", "Porto", "650", today.AddDate(0, 3, 0)},
	}
}

type project struct {
	Name      string   `json:"name"`
	Year      int      `json:"year"`
	Platforms []string `json:"platforms"`
	// Invoice is served, but no tool declares it.
	Invoice string `json:"invoice"`
}

var projects = []project{
	{"Ferry Times", 2024, []string{"iOS", "Android"}, "INV-2041"},
	{"Tide Face", 2024, []string{"iOS"}, "INV-2017"},
	{"Allotment Planner", 2023, []string{"Web"}, "INV-1930"},
}
