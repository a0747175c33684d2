/** Removes what this origin has stored. */
async () => {
  localStorage.clear();
  for (const { name = "" } of await indexedDB.databases()) indexedDB.deleteDatabase(name);
  if (!isSecureContext) return;
  for (const name of await caches.keys()) await caches.delete(name);
};
