// Serves what `table/install.js` has kept. Pages come from the server while it answers in time.

const PATIENCE_MS = 3000;

async function page(request, kept) {
  const fresh = fetch(request).then((answer) => (answer.status >= 500 ? kept : answer), () => kept);
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept))]);
}

async function answer(request) {
  const kept = await caches.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!kept) return fetch(request);
  return request.mode === "navigate" ? page(request, kept) : kept;
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  const ours = request.mode === "navigate" ? /^\/(t|m|tie|score)\//.test(pathname) : pathname.startsWith("/static/");
  if (request.method === "GET" && ours) event.respondWith(answer(request));
});
