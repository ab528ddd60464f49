package mockmodel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/windtunnel/windtunnel/internal/display"
	"github.com/windtunnel/windtunnel/internal/toolname"
	"github.com/windtunnel/windtunnel/windtunnel"
)

// spell returns calls with their bare names as the agent offers them. A name
// that it does not offer stays bare, as if the model had made it up.
func (t *turn) spell(calls []windtunnel.ToolCall, offered []windtunnel.Tool) (spelt []windtunnel.ToolCall, err error) {
	spelt = slices.Clone(calls)
	for i, call := range calls {
		switch names := spellings(call.Name, offered, t.Tools); len(names) {
		case 0:
		case 1:
			spelt[i].Name = names[0]
		default:
			err = fmt.Errorf("the script's tool %q could be any of the agent's %s; write the name in full", call.Name, display.Line(strings.Join(names, ", "), 500))
		}
	}
	return spelt, err
}

// spellings returns the offered names that stand for a bare one equally well.
// An agent may have changed a name that providers refuse, such as billing.lookup.
func spellings(bare string, offered, served []windtunnel.Tool) []string {
	names := bestFits(bare, offered, served)
	legal := toolname.Legal(bare)
	if len(names) > 0 || legal == bare {
		return names
	}
	served = slices.Clone(served)
	for i := range served {
		if served[i].Name == legal {
			return nil // that name is another tool's
		}
		served[i].Name = toolname.Legal(served[i].Name)
	}
	return bestFits(legal, offered, served)
}

func bestFits(bare string, offered, served []windtunnel.Tool) []string {
	var names []string
	best := fitsLoosely
	for _, tool := range offered {
		switch f := fitOf(tool.Name, bare, served); {
		case f > best:
			names, best = []string{tool.Name}, f
		case f == best && !slices.Contains(names, tool.Name):
			names = append(names, tool.Name)
		}
	}
	return names
}

// A fit says how surely an offered name stands for a bare one.
type fit int

const (
	fitsNot      fit = iota
	fitsLoosely      // after one word and an underscore
	fitsPrefixed     // after a platform's prefix
	fitsServer       // after a platform's prefix that names the tool's server
	fitsExactly
)

func fitOf(name, bare string, served []windtunnel.Tool) fit {
	if name == bare {
		return fitsExactly
	}
	prefix, ok := toolname.Cut(name, bare)
	if !ok {
		return fitsNot
	}
	stem, server := strings.TrimRight(prefix, toolname.Separators), ""
	for _, tool := range served {
		if _, longer := toolname.Cut(name, tool.Name); len(tool.Name) > len(bare) && longer {
			return fitsNot
		}
		if tool.Name == bare {
			server = tool.Server
		}
	}
	switch _, endsInServer := toolname.Cut(stem, server); {
	case endsInServer:
		return fitsServer
	case toolname.MeansOnAnyServer(name, bare):
		return fitsPrefixed
	case !strings.Contains(stem, "_"): // do_not_send is not send
		return fitsLoosely
	}
	return fitsNot
}
