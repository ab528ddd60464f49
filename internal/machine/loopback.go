package machine

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// IsLoopback reports whether a host, without a port, is localhost or a loopback address.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// LoopbackOnly refuses requests whose Host or Origin is foreign: neither this machine
// nor one of hosts. A Host may also be any IP address, which no page can rebind.
func LoopbackOnly(next http.Handler, hosts ...string) http.Handler {
	known := func(host string) bool {
		return IsLoopback(host) || slices.ContainsFunc(hosts, func(h string) bool { return strings.EqualFold(h, host) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); !known(host) && net.ParseIP(host) == nil {
			http.Error(w, "this Host is not on the list of allowed hosts", http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" {
			if u, err := url.Parse(origin); err != nil || !known(u.Hostname()) {
				http.Error(w, "requests from a foreign Origin are refused", http.StatusForbidden)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
