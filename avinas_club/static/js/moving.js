// Offers to carry waiting hands to a hall's new address, where `carried.js` takes them in.

import { link } from "./table/server.js";
import { stored } from "./table/store.js";

const offer = document.getElementById("moving");
let silent = 0;

setInterval(() => {
  silent = link.offline && !link.serverFailed ? silent + 5 : 0;
  offer.hidden = silent < 45 || !stored().queue.length;
}, 5000);

offer.onclick = () => {
  // Numbers only, so that no slip sends the key to a stranger's name.
  const [, host, port] = /(\d+(?:\.\d+){3})(?::(\d+))?/.exec(prompt(offer.dataset.ask, location.host)) || [];
  const all = encodeURIComponent(JSON.stringify(stored()));
  // In a new tab: were the address wrong, this page could never be loaded again.
  if (host) window.open(`http://${host}:${port || location.port}${location.pathname}?carry#${all}`);
};
