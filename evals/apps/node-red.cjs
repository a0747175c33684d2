module.exports = {
  uiHost: "127.0.0.1",
  uiPort: 18103,
  flowFile: "flows.json",
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};
