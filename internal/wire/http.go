package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/windtunnel/windtunnel/internal/modelwatch"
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

// An Outgoing is a request on its way to a provider.
type Outgoing struct {
	Method string
	// To are the addresses to try, from [Vendor.Addresses].
	To     []*url.URL
	Header http.Header
	Body   []byte
}

// Send tries the first address, and the next if the server has no such route, and
// reads the whole body. It tells the trial that ctx belongs to how long the provider took.
func (o Outgoing) Send(ctx context.Context, client *http.Client) (response *http.Response, body []byte, err error) {
	done := modelwatch.Await(ctx)
	defer func() { done(ctx.Err() == nil) }()
	response, body, err = o.sendTo(ctx, client, o.To[0])
	for _, to := range o.To[1:] {
		if err != nil || !noRoute(response) {
			break
		}
		// Of two refusals, one in JSON is the API's own, such as for an unknown model.
		next, nextBody, nextErr := o.sendTo(ctx, client, to)
		if nextErr != nil || !noRoute(next) || json.Valid(nextBody) && !json.Valid(body) {
			response, body, err = next, nextBody, nextErr
		}
	}
	return response, body, err
}

func noRoute(response *http.Response) bool {
	return response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusMethodNotAllowed
}

func (o Outgoing) sendTo(ctx context.Context, client *http.Client, to *url.URL) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, o.Method, to.String(), bytes.NewReader(o.Body))
	if err != nil {
		return nil, nil, errors.New("the request cannot be sent") // err would show the address whole
	}
	request.Header = o.Header.Clone()
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // Do wraps every error in a *url.Error, which shows the address whole
	}
	defer response.Body.Close()
	body, err := ReadBody(progress{ctx, response.Body})
	return response, body, err
}

// A progress is a body that tells the trial of each piece of a stream, but not
// of those that only keep the connection alive.
type progress struct {
	ctx  context.Context
	body io.Reader
}

func (p progress) Read(buf []byte) (int, error) {
	n, err := p.body.Read(buf)
	if bytes.Count(buf[:n], []byte("data:")) > bytes.Count(buf[:n], []byte(`"ping"`)) {
		modelwatch.Heard(p.ctx)
	}
	return n, err
}

// Address returns u as an error may show it.
func Address(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

type requestLogKey struct{}

// WithRequestLog returns a context for starting a stand-in, which then calls log
// with the body of each request that it gets, on any route.
func WithRequestLog(ctx context.Context, log func(body string)) context.Context {
	return context.WithValue(ctx, requestLogKey{}, log)
}

// LogRequest gives a body to the function that [WithRequestLog] put in ctx, if any.
func LogRequest(ctx context.Context, body []byte) {
	if log, ok := ctx.Value(requestLogKey{}).(func(string)); ok {
		log(string(body))
	}
}
