// Package shipping tests the built program as an operator runs it: signals, HTTPS, front proxies, the image and the archives.
package shipping
