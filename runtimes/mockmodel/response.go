package mockmodel

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"strconv"

	"github.com/windtunnel/windtunnel/internal/secret"
	"github.com/windtunnel/windtunnel/internal/wire"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// A response is what an agent gets.
type response struct {
	status int // 0 means 200
	header http.Header
	body   []byte // whole or a stream
	shown  []byte // if set, what the agent gets of body
	cut    bool   // break off half way
	// decoded is the model's response in body, once the turn has taken note of it.
	decoded *wire.Response
}

func (r response) code() int { return cmp.Or(r.status, http.StatusOK) }

func (r response) refusal() *wire.StatusError {
	return wire.Refusal(&http.Response{StatusCode: r.code(), Header: r.header}, r.body)
}

// answerWith returns a step as the response to a request, in that request's format.
func (r *request) answerWith(id string, step windtunnel.Step) response {
	return response{body: r.format.SplitNamespaces(r.format.EncodeResponse(id, r.Model, step), r.Asked)}
}

// refuse returns an error for the agent, without credentials.
func refuse(status int, message string) response {
	return response{status: status, header: http.Header{}, body: wire.EncodeError(status, secret.Mask(message))}
}

// faulty returns the response that a fault stands for. It takes nothing from
// the source, so an agent that asks again gets what it would have got.
func faulty(r *request, fault windtunnel.ModelFault) response {
	if fault.Cut {
		return response{cut: true, body: r.format.EncodeResponse("cut", r.Model, windtunnel.Step{
			Text: "One moment, please, while I work out what is needed here and how best to go about it.",
		})}
	}
	if fault.Status < 400 || fault.Status > 599 {
		fault.Status = http.StatusInternalServerError
	}
	answer := refuse(fault.Status, "the provider cannot take this request now")
	if fault.RetryAfter > 0 || fault.Status == http.StatusTooManyRequests {
		answer.header.Set("Retry-After", strconv.Itoa(int(math.Ceil(fault.RetryAfter.Seconds()))))
		answer.header.Set("Retry-After-Ms", strconv.FormatInt(fault.RetryAfter.Milliseconds(), 10))
	}
	return answer
}

func (r response) write(w http.ResponseWriter, to *request) {
	body := r.body
	if r.shown != nil {
		body = r.shown
	}
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), r.header)
	if to.Stream && r.code() == http.StatusOK {
		w.Header().Set("Content-Type", "text/event-stream")
		if !wire.IsStream(body) {
			body = wire.FormatEvents(to.format.Stream(body))
		}
	}
	if r.cut {
		body = body[:len(body)/2]
	}
	w.WriteHeader(r.code())
	_, _ = w.Write(body) // an agent that has gone needs no answer
	if r.cut {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}
