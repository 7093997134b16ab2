// Package filetype is the one table of file extensions.
package filetype

import (
	"path"
	"strings"
)

// Kind is what an extension says of an address. It is empty for one that is not known.
type Kind string

// The kinds.
const (
	// Script is a program that the server runs.
	Script Kind = "script"
	// Page is HTML.
	Page Kind = "page"
	// Data may be a file, or what a program answers.
	Data Kind = "data"
	// Resource is what pages load: styles, scripts, images and fonts.
	Resource Kind = "resource"
	// Download is a document, a recording or an archive.
	Download Kind = "download"
)

var kinds = func() map[string]Kind {
	byExtension := map[string]Kind{}
	for kind, extensions := range map[Kind]string{
		Script:   "php php3 php4 php5 php6 php7 php8 phtml asp aspx ashx asmx jsp jspx jsf do action cgi pl py rb cfm dll",
		Page:     "html htm shtml xhtml",
		Data:     "json xml rss atom exe",
		Resource: "css js mjs png jpg jpeg gif svg webp avif ico woff woff2 ttf otf",
		Download: `pdf txt md csv rtf doc docx xls xlsx ppt pptx odt ods epub ics map bmp eps tif tiff
			mp3 mp4 m4a mov avi ogg wav webm zip gz tgz tar bz2 xz 7z rar jar iso dmg msi`,
	} {
		for extension := range strings.FieldsSeq(extensions) {
			byExtension[extension] = kind
		}
	}
	return byExtension
}()

// Of returns the kind of a file name, or of a path's last segment, in any letter case.
func Of(name string) Kind { return kinds[strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))] }

// IsStatic reports whether a server sends such a file as it is stored.
func (k Kind) IsStatic() bool { return k == Resource || k == Download }

// ScriptOf returns the script that a path runs, or "" if nothing follows a script's name.
// A script takes the rest as an argument: /admin.php/logo.png runs /admin.php.
func ScriptOf(urlPath string) string {
	for i, char := range urlPath {
		if char == '/' && Of(urlPath[:i]) == Script {
			return urlPath[:i]
		}
	}
	return ""
}
