// Keeps this page and its files for the service worker to serve offline. Browsers allow it on HTTPS and localhost.

import { given } from "./given.js";

export async function keepForOffline() {
  if (!("serviceWorker" in navigator)) return;
  const name = `avinas ${given.release}`;
  try {
    await navigator.serviceWorker.register(given.service_worker);
    // The copy that has just been loaded will do, if it is this page and not one from after an upgrade.
    const page = await fetch(location.href, { credentials: "same-origin", cache: "force-cache" });
    if (!page.ok || !(await page.clone().text()).includes(given.release)) return;
    const cache = await caches.open(name);
    await cache.addAll(given.offline_files);
    await cache.put(location.pathname, page);
    // Only now, so that there is always a page with the files of its own release.
    for (const old of await caches.keys()) {
      if (old.startsWith("avinas ") && old !== name) await caches.delete(old);
    }
  } catch (error) {
    // No signal or no room: what was kept before still stands, and the queue does not depend on this.
  }
}
