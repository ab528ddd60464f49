package mockmodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/windtunnel/windtunnel/internal/disk"
	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/exactjson"
	"github.com/windtunnel/windtunnel/internal/wire"
)

const recordingVersion = 1

// A recording is the file that docs/formats.md describes.
type recording struct {
	Version int             `json:"windtunnel_recording"`
	Seed    *uint64         `json:"seed,omitempty"`
	Trials  []recordedTrial `json:"trials"`
}

type recordedTrial struct {
	Exchanges []*exchange `json:"exchanges"`
}

// An exchange is a request and its response, which is kept whole even if it was streamed.
type exchange struct {
	Request  content         `json:"request"`
	Status   int             `json:"status"`
	Response json.RawMessage `json:"response"`

	lines []string // of Request, as a replay compares them
	// evident has, while recording, the mark of each credential that Request gives away by itself.
	evident map[string]string
}

func (r recording) write(path string) error {
	masked, err := r.masked()
	if err != nil {
		return err
	}
	data, err := exactjson.Marshal(masked)
	if err != nil {
		return err
	}
	file := append(exactjson.Indent(data, ""), '\n')
	if len(file) > disk.MaxSize || disk.TooDeep(string(file)) {
		return errors.New("it is too large or too deeply nested to be read again")
	}
	return disk.Write(path, file)
}

func readRecording(path string) (recording, error) {
	text, err := disk.ReadJSON(path)
	if errors.Is(err, fs.ErrNotExist) {
		return recording{}, fmt.Errorf("there is no recording %s; make it with WT_MODEL_MODE=record", path)
	} else if err != nil {
		return recording{}, err
	}
	r, err := parseRecording(text)
	if err != nil {
		return recording{}, fmt.Errorf("recording %s: %w", path, err)
	}
	return r, nil
}

func parseRecording(text string) (r recording, err error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return r, fmt.Errorf("it is not JSON: %w", err)
	}
	switch version := gjson.Get(text, "windtunnel_recording"); {
	case !version.Exists():
		return r, errors.New("it has no field windtunnel_recording, so it is no recording of a model")
	case version.Raw != fmt.Sprint(recordingVersion):
		return r, fmt.Errorf("it has version %s, and this Wind Tunnel reads version %d", display.Line(version.Raw, 40), recordingVersion)
	}
	if err := exactjson.Unmarshal([]byte(text), &r); err != nil {
		return r, err
	}
	if len(r.Trials) == 0 {
		return r, errors.New("it has no trials")
	}
	for i, trial := range r.Trials {
		for j, e := range trial.Exchanges {
			if e == nil || e.Request.Route == "" || e.Status < http.StatusOK || e.Status > 599 || !wire.IsObject(e.Response) {
				return r, fmt.Errorf("trials[%d].exchanges[%d] needs a request with a route, an HTTP status and a response that is an object", i, j)
			}
		}
	}
	return r, nil
}
