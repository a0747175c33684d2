package spec

import (
	"fmt"
	"strings"
)

// Markdown returns the definition's section of a reference page.
func (d Def) Markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n%s\n", strings.Join(append([]string{d.Name}, d.Aliases...), ", "), d.Doc)
	if len(d.Fields) > 0 {
		page.WriteString("\n| Field | Takes | Meaning |\n|---|---|---|\n")
	}
	for _, field := range d.Fields {
		names := strings.Join(append([]string{field.Name}, field.Aliases...), "`, `")
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", names, field.Type.Label, field.Doc)
	}
	var needs []string
	for _, set := range d.Needs {
		needs = append(needs, "`"+strings.Join(set, "` or `")+"`")
	}
	if needs != nil {
		fmt.Fprintf(&page, "\nRequired: %s.\n", strings.Join(needs, "; "))
	}
	if d.Example != "" {
		fmt.Fprintf(&page, "\n```json\n%s\n```\n", d.Example)
	}
	return page.String()
}
