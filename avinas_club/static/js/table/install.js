// Keeps this page and its files for the service worker to serve offline. Browsers allow it on HTTPS and localhost.

import { given } from "./given.js";

export async function keepForOffline() {
  if (!("serviceWorker" in navigator)) return;
  const name = `avinas ${given.release}`;
  try {
    await navigator.serviceWorker.register(given.service_worker);
    const cache = await caches.open(name);
    const page = new Request(location.pathname, { credentials: "same-origin" });
    await cache.addAll([page, ...given.offline_files]);
    // Only now, so that there is always a page with the files of its own release.
    for (const old of await caches.keys()) {
      if (old.startsWith("avinas ") && old !== name) await caches.delete(old);
    }
  } catch (error) {
    // No signal or no room: what was kept before still stands, and the queue does not depend on this.
  }
}
