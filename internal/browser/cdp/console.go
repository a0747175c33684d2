package cdp

import (
	"cmp"
	"encoding/json"
	"strings"

	"jev/internal/browser"
	"jev/internal/browser/engine"
)

// remoteObject is a value as the console shows it.
type remoteObject struct {
	Type, Subtype, Description string
	Value                      json.RawMessage
	Preview                    struct {
		Properties []struct{ Name, Value string }
	}
}

func (o remoteObject) String() string {
	var text string
	if o.Type == "string" && json.Unmarshal(o.Value, &text) == nil {
		return text
	}
	if o.Subtype == "error" || len(o.Preview.Properties) == 0 {
		return cmp.Or(o.Description, string(o.Value), o.Type)
	}
	var parts []string
	for _, property := range o.Preview.Properties {
		parts = append(parts, property.Name+": "+property.Value)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// noteRuntime takes the Runtime events that are not about contexts.
func (g *group) noteRuntime(event *engine.Event) {
	var line browser.LogLine
	switch event.Method {
	case "Runtime.consoleAPICalled":
		called := decode[struct {
			Type string
			Args []remoteObject
		}](event)
		var parts []string
		for _, arg := range called.Args {
			parts = append(parts, arg.String())
		}
		line = browser.LogLine{Level: called.Type, Text: strings.Join(parts, " ")}
	case "Runtime.exceptionThrown":
		thrown := decode[struct {
			ExceptionDetails struct {
				Text      string
				Exception remoteObject
			}
		}](event).ExceptionDetails
		line = browser.LogLine{Level: "error", Text: thrown.Text + " " + thrown.Exception.String()}
	case "Runtime.bindingCalled":
		switch called := decode[struct{ Name, Payload string }](event); called.Name {
		case engine.DownloadBinding:
			g.LinkFollowed(called.Payload)
		case engine.CopyBinding:
			g.Copy(called.Payload)
		}
		return
	default:
		return
	}
	g.Log(line.Level, line.Text)
}
