package cdp

import (
	"encoding/json"
	"os"
	"path/filepath"

	"jev/internal/browser"
	"jev/internal/fault"
)

// refuseOwnProfile keeps jev out of the folder of a person's everyday browser, and of the profiles in it.
func refuseOwnProfile(profile string) error {
	if profile == "" {
		return nil
	}
	given, _ := os.Stat(profile)
	parent, _ := os.Stat(filepath.Join(profile, ".."))
	for _, folder := range browser.EverydayProfiles() {
		if own, err := os.Stat(folder); err == nil && (os.SameFile(own, given) || os.SameFile(own, parent)) {
			return fault.New(fault.BadInput, "%s is your browser's own profile: Chrome 136 and later refuse to be driven in it, "+
				"and jev would start it without the key to its cookies, which loses your sign-ins", profile).
				WithHint("work in that browser with --my-tab or --cdp-url auto, or give --profile a new folder")
		}
	}
	return nil
}

// preferSavingPDFs turns off the viewer, which shows nothing that jev can read or save. No flag does that.
func preferSavingPDFs(profile string) error {
	path := filepath.Join(profile, "Default", "Preferences")
	preferences, plugins := map[string]json.RawMessage{}, map[string]any{}
	// Chromium too starts afresh from a file that is missing or damaged.
	stored, _ := os.ReadFile(path)
	_ = json.Unmarshal(stored, &preferences)
	_ = json.Unmarshal(preferences["plugins"], &plugins)
	if plugins["always_open_pdf_externally"] == true {
		return nil
	}
	plugins["always_open_pdf_externally"] = true
	preferences["plugins"], _ = json.Marshal(plugins)
	stored, _ = json.Marshal(preferences)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, stored, 0o600)
}
