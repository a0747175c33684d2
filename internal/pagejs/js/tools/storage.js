// A site's local storage.

/** @typedef {{name: string, value: string}} StoredItem */

/** @returns {StoredItem[]} */
export function storedItems() {
  const names = Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? "");
  return names.sort().map((name) => ({ name, value: localStorage.getItem(name) ?? "" }));
}

/** @param {StoredItem[] | null} items */
export function storeItems(items) {
  for (const { name, value } of items ?? []) localStorage.setItem(name, value);
}

export function clearSessionStorage() {
  sessionStorage.clear();
}

export async function hasDatabases() {
  return (await indexedDB.databases()).length > 0;
}
