package wire

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/quote"
)

// MaxBody is the size in bytes of the largest request or response that is read.
const MaxBody = 32 << 20

var (
	// ErrTooLarge reports a body past [MaxBody].
	ErrTooLarge = fmt.Errorf("the body is over the limit of %d MiB", MaxBody>>20)
	// ErrBrokenOff reports a body or a stream that stops before its end.
	ErrBrokenOff = errors.New("the body broke off")
)

// ReadBody reads a body of up to [MaxBody] bytes.
func ReadBody(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, MaxBody+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrBrokenOff, err)
	case len(body) > MaxBody:
		return nil, ErrTooLarge
	}
	return body, nil
}

// NewClient returns a client with connections of its own. It follows no
// redirect, which would hand the key to whichever host it names.
func NewClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: 30 * time.Second},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Fetch sends a request and reads the whole body. The error leaves the address out.
func Fetch(client *http.Client, request *http.Request) (*http.Response, []byte, error) {
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, nil, failed.Err
	} else if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := ReadBody(response.Body)
	return response, body, err
}

// Address returns u as an error may show it.
func Address(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// A StatusError is a provider's refusal of a request.
type StatusError struct {
	Status  int
	Message string
	// RetryAfter is how long the provider asks to be left alone, or negative if it does not say.
	RetryAfter time.Duration
	// Transient says that the same request may succeed later.
	Transient bool
}

func (e *StatusError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status)))
	if e.Message == "" {
		return status
	}
	return status + ": " + e.Message
}

// Refusal returns the error in a response's status, or nil for a success.
func Refusal(response *http.Response, body []byte) *StatusError {
	status := response.StatusCode
	if status/100 == 2 {
		return nil
	}
	e := &StatusError{Status: status, Message: errorText(string(body)), RetryAfter: retryAfter(response.Header)}
	if to, err := response.Location(); err == nil {
		e.Message = "redirects are not followed; it points to " + quote.Line(Address(to), excerptLimit)
	}
	spent := gjson.GetBytes(body, "error.code").Str == "insufficient_quota"
	e.Transient = status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests && !spent
	return e
}

func errorText(body string) string {
	for _, path := range []string{"error.message", "error", "message", "detail"} {
		if message := gjson.Get(body, path).Str; message != "" {
			return quote.Line(message, excerptLimit)
		}
	}
	return quote.Line(strings.TrimSpace(body), excerptLimit)
}

func retryAfter(h http.Header) time.Duration {
	for _, field := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(h.Get(field.name), 64); err == nil && n >= 0 {
			return time.Duration(min(n, 1e9) * float64(field.unit))
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, time.Until(at))
	}
	return -1
}
